#!lua flags=allow-oom
-- Takes the deliveries whose next attempt is due, with a backoff of half of each one's age.
-- KEYS: due, tries
-- ARGV: the batch size
-- Reply: their members, how many deliveries are due in all, and the oldest one's wait in ms
local FIRST_BACKOFF_MS, MAX_BACKOFF_MS = 3000, 5 * 60 * 1000
local now = now_ms()
local taken = take_due(KEYS[2], now, ARGV[1], function(member)
  local waited = now - (tonumber(redis.call('ZSCORE', KEYS[1], member)) or now)
  return math.max(FIRST_BACKOFF_MS, math.min(math.floor(waited / 2), MAX_BACKOFF_MS))
end)
local oldest = tonumber(redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]) or now
return {taken, redis.call('ZCOUNT', KEYS[1], '-inf', now), math.max(0, now - oldest)}
