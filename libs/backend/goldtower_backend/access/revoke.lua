#!lua flags=allow-oom
-- Raises the minimum valid generation of a player's tokens, and stores the cause.
-- KEYS: generation, cause
-- ARGV: generation, cause or '', ms until every older token has expired anyway, broadcast channel,
--       player id
-- Reply: the generation now in force

local generation, cause, keep, channel, player = unpack(ARGV)
local current = tonumber(redis.call('GET', KEYS[1])) or 0
if tonumber(generation) > current or (tonumber(generation) == current and cause ~= '') then
  redis.call('SET', KEYS[1], generation, 'PX', keep)
  redis.call('SET', KEYS[2], generation .. ' ' .. cause, 'PX', keep)
  redis.call('PUBLISH', channel, player)
end
return redis.call('GET', KEYS[1]) or 0
