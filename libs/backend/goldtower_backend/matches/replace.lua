#!lua
-- Replaces a match's snapshot and lineup, if it is still at that cursor, and has replicas reload it.
-- KEYS: match
-- ARGV: match id, cursor, snapshot, lineup, broadcast channel
-- Reply: 1 if they are replaced
if redis.call('HGET', KEYS[1], 'cursor') ~= ARGV[2] then
  return 0
end
redis.call('HSET', KEYS[1], 'snapshot', ARGV[3], 'snapshot_cursor', ARGV[2], 'lineup', ARGV[4])
redis.call('PUBLISH', ARGV[5], ARGV[1])
return 1
