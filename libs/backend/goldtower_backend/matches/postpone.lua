#!lua
-- Sets a match's due time, unless a step has set it since.
-- KEYS: match, due, attempts
-- ARGV: match id, expected cursor, due time

if redis.call('HGET', KEYS[1], 'cursor') == ARGV[2] then
  redis.call('ZADD', KEYS[2], 'XX', ARGV[3], ARGV[1])
  redis.call('HDEL', KEYS[3], ARGV[1])
end
