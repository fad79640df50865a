#!lua flags=allow-oom
-- Ends a delivery, or sets its next time. One whose inbox has had a newer notice stays due.
-- KEYS: due, tries, and for notices, the inbox
-- ARGV: member, its next time or 0, the newest id that the worker read
local at = tonumber(ARGV[2])
if KEYS[3] and (redis.call('HGET', KEYS[3], 'last') or '0') ~= ARGV[3] then
  at = now_ms()
end
for index = 1, 2 do
  if at > 0 then
    redis.call('ZADD', KEYS[index], at, ARGV[1])
  else
    redis.call('ZREM', KEYS[index], ARGV[1])
  end
end
