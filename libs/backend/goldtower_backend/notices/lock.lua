#!lua flags=allow-oom
-- Acquires, renews or releases the lock on a delivery that is due.
-- KEYS: due, lock
-- ARGV: member, the holder's id, ms to hold it (0 gives it up)
-- Reply: 1 if the holder has it
local holder = redis.call('GET', KEYS[2])
local is_due = (tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) or math.huge) <= now_ms()
if holder ~= ARGV[2] and (holder or not is_due) then
  return 0
elseif ARGV[3] == '0' then
  redis.call('DEL', KEYS[2])
  return 0
end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
return 1
