#!lua
-- Increments (1), decrements (-1) or only checks (0) a fixed-window attempt counter.
-- KEYS: counter
-- ARGV: 1, -1 or 0, the limit, the window in ms
-- Reply: 0 if it is counted; at the limit, the ms until the window ends

local change, count = tonumber(ARGV[1]), tonumber(redis.call('GET', KEYS[1])) or 0
if change >= 0 and count >= tonumber(ARGV[2]) then
  return math.max(1, redis.call('PTTL', KEYS[1]))
elseif count + change > 0 then
  redis.call('INCRBY', KEYS[1], change)
  redis.call('PEXPIRE', KEYS[1], ARGV[3], 'NX')
else
  redis.call('DEL', KEYS[1])
end
return 0
