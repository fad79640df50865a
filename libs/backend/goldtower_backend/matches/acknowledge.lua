#!lua flags=allow-oom
-- Records that one consumer has handled a match's end. After the last, the match's keys expire.
-- KEYS: match, steps, due, attempts, ended
-- ARGV: match id, the consumer, all consumers (for an end that names none), ms to keep the keys
local id, consumer, all, keep = unpack(ARGV)
local cursor, aborted, pending = unpack(redis.call('HMGET', KEYS[1], 'cursor', 'aborted', 'pending'))
local is_live = cursor and not aborted and not redis.call('ZSCORE', KEYS[5], id)
if is_live or not redis.call('ZSCORE', KEYS[3], id) then
  return -- Redis has lost the end, or another replica has made the last acknowledgement.
end

local left = {}
for name in (pending or all):gmatch('%S+') do
  left[#left + 1] = name ~= consumer and name or nil
end
if #left > 0 then
  redis.call('HSET', KEYS[1], 'pending', table.concat(left, ' '))
  return
end
redis.call('PEXPIRE', KEYS[1], keep)
redis.call('PEXPIRE', KEYS[2], keep)
redis.call('ZREM', KEYS[3], id)
redis.call('HDEL', KEYS[4], id)
redis.call('ZREM', KEYS[5], id)
