#!lua flags=no-writes
-- Counts one shard's matches.
-- KEYS: due, ended, clock
-- Reply: the live ones, the finished ones not yet archived, and their longest wait in ms

local ended = redis.call('ZCARD', KEYS[2])
local oldest = redis.call('ZRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2]
return {redis.call('ZCARD', KEYS[1]) - ended, ended, oldest and read_clock(KEYS[3]) - oldest or 0}
