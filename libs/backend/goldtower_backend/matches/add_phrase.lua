#!lua
-- Appends a phrase to a match's capped list, unless the list has its request id.
-- KEYS: phrases, a list of `id seat step phrase request`
-- ARGV: seat, step, phrase, request, ms to keep them, broadcast channel, topic
local MAX_PHRASES = 20
local seat, step, phrase, request, keep, channel, topic = unpack(ARGV)
local newest = 0
for _, said in ipairs(redis.call('LRANGE', KEYS[1], 0, -1)) do
  local id, by, earlier = said:match('^(%d+) (%d+) %d+ %S+ (.*)$')
  if by == seat and earlier == request then
    return
  end
  newest = tonumber(id)
end
local id = string.format('%d', math.max(now_ms(), newest + 1))
redis.call('RPUSH', KEYS[1], table.concat({id, seat, step, phrase, request}, ' '))
redis.call('LTRIM', KEYS[1], -MAX_PHRASES, -1)
redis.call('PEXPIRE', KEYS[1], keep)
redis.call('PUBLISH', channel, topic)
