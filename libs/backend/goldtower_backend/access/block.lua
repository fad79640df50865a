#!lua
-- Adds a player to a block list, unless the list is full.
-- KEYS: blocks
-- ARGV: the blocked player's id, their name, the list's limit, its TTL in ms or 0 for none
-- Reply: 1 if they are blocked
if redis.call('HLEN', KEYS[1]) - redis.call('HEXISTS', KEYS[1], ARGV[1]) >= tonumber(ARGV[3]) then
  return 0
end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
if ARGV[4] == '0' then
  redis.call('PERSIST', KEYS[1])
else
  redis.call('PEXPIRE', KEYS[1], ARGV[4])
end
return 1
