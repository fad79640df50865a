#!lua flags=no-writes
-- Reads how long a delivery has been due.
-- KEYS: due
-- ARGV: member
-- Reply: the time in ms, or 0 if there is no such delivery
local now = now_ms()
return now - (tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) or now)
