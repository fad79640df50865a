#!lua flags=allow-oom
-- Takes a tournament that is archived, or lost, off the lists, and lets it expire.
-- KEYS: tournament, due tournaments, listed tournaments
-- ARGV: its id, ms to keep it
redis.call('PEXPIRE', KEYS[1], ARGV[2])
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('ZREM', KEYS[3], ARGV[1])
