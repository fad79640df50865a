#!lua flags=allow-oom
-- Adds a player to the set of those who block another. The set expires only if all are guests.
-- KEYS: the blocked player's blockers
-- ARGV: the blocker's id, the TTL in ms of their block list or 0 for none
local is_new = redis.call('EXISTS', KEYS[1]) == 0
redis.call('SADD', KEYS[1], ARGV[1])
if ARGV[2] == '0' then
  redis.call('PERSIST', KEYS[1])
else
  redis.call('PEXPIRE', KEYS[1], ARGV[2], is_new and 'NX' or 'XX')
end
