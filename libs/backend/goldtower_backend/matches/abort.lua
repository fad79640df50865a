#!lua flags=allow-oom
-- Aborts a match, which is then due at once so that its end is consumed.
-- KEYS: match, due, ended
-- ARGV: match id, the cursor that it must be at or '' for any before its end, reason,
--       the id of the player to blame or '', broadcast channel
-- Reply: 1 if it is aborted, else 0
local id, expected, reason, dodger, channel = unpack(ARGV)
local cursor, aborted = unpack(redis.call('HMGET', KEYS[1], 'cursor', 'aborted'))
local has_ended = redis.call('ZSCORE', KEYS[3], id) or redis.call('PTTL', KEYS[1]) ~= -1
if aborted then
  return 1
elseif cursor ~= expected and (expected ~= '' or has_ended) then
  return 0
end
redis.call('HSET', KEYS[1], 'aborted', reason, 'dodger', dodger)
redis.call('ZADD', KEYS[2], 0, id)
redis.call('PUBLISH', channel, id)
return 1
