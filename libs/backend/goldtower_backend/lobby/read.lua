#!lua flags=no-writes
-- Reads several records at one instant.
-- KEYS: the records
-- Reply: Redis's time, and each record's names and values
local records = {}
for index, key in ipairs(KEYS) do
  records[index] = redis.call('HGETALL', key)
end
return {now_ms(), records}
