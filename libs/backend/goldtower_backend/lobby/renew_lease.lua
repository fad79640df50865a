#!lua flags=allow-oom
-- Renews a lease that a record holds: a member's presence, or a ticket. The version stays the same.
-- KEYS: the record, and a ticket's queue
-- ARGV: the lease's field, its duration in ms; for a ticket, its queue member and the record's TTL
-- Reply: the queue's length
local now, duration = now_ms(), tonumber(ARGV[2])
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then
  redis.call('HSET', KEYS[1], ARGV[1], now + duration)
  if KEYS[2] and duration > 0 then
    redis.call('ZADD', KEYS[2], now + duration, ARGV[3])
    redis.call('PEXPIRE', KEYS[1], ARGV[4], 'GT')
  elseif KEYS[2] then
    redis.call('ZREM', KEYS[2], ARGV[3])
  end
end
return KEYS[2] and redis.call('ZCOUNT', KEYS[2], now, '+inf')
