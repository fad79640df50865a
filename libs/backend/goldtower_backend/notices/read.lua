#!lua flags=no-writes
-- Reads an inbox.
-- KEYS: inbox
-- ARGV: optionally, the one topic to read
-- Reply: Redis's time, the newest id, {{id, notice}, ...} for the open ones, and for each
--        destination {its name, the last id sent to it, when}
local pattern = ARGV[1] and ARGV[1] .. ' *'
-- A count above the hash's size completes the scan in one call.
local stored = pattern and redis.call('HSCAN', KEYS[1], 0, 'MATCH', pattern, 'COUNT', 10000)[2]
  or redis.call('HGETALL', KEYS[1])
local last, open, sent = 0, {}, {}
for index = 1, #stored, 2 do
  local field, value = stored[index], stored[index + 1]
  local entry = field ~= 'last' and parse(value)
  if not entry then
    last = tonumber(value)
  elseif field:find('^sent ') then
    table.insert(sent, {field:sub(6), entry.version, entry.time})
  elseif entry.notice ~= '' then
    table.insert(open, {entry.id, entry.notice})
  end
end
return {now_ms(), last, open, sent}
