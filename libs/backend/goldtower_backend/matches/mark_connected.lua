#!lua
-- Adds a seat to those that are disconnected, or takes it out, and has the match's replicas read again.
-- KEYS: match (also its channel's name)
-- ARGV: the seat's digit, 1 if it is connected
if redis.call('EXISTS', KEYS[1]) == 1 then
  local before = redis.call('HGET', KEYS[1], 'disconnected') or ''
  local after = before:gsub(ARGV[1], '') .. (ARGV[2] == '1' and '' or ARGV[1])
  if #after ~= #before then
    redis.call('HSET', KEYS[1], 'disconnected', after)
    redis.call('SPUBLISH', KEYS[1], '')
  end
end
