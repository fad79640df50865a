#!lua flags=allow-oom
-- Clears a queue of lapsed tickets, and reads the others.
-- KEYS: queue, asked
-- Reply: Redis's time, tickets, the ids of the players who have a table on offer
local now = now_ms()
for _, key in ipairs(KEYS) do
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
end
return {now, redis.call('ZRANGE', KEYS[1], 0, -1), redis.call('ZRANGE', KEYS[2], 0, -1)}
