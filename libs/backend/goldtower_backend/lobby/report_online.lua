#!lua flags=allow-oom
-- Replaces a replica's count of those online. Each member is `replica count`, scored by its expiry.
-- KEYS: online
-- ARGV: replica id, count, ms for which it holds
for _, report in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do
  if report:match('^%S+') == ARGV[1] then
    redis.call('ZREM', KEYS[1], report)
  end
end
if ARGV[2] ~= '0' then
  redis.call('ZADD', KEYS[1], now_ms() + ARGV[3], ARGV[1] .. ' ' .. ARGV[2])
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
end
