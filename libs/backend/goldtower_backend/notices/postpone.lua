#!lua flags=allow-oom
-- Delays a delivery's next attempt, unless that is already later.
-- KEYS: tries
-- ARGV: member, delay in ms
redis.call('ZADD', KEYS[1], 'XX', 'GT', now_ms() + ARGV[2], ARGV[1])
