#!lua
-- Appends a step to a match's log and publishes it, if the match is at the cursor that the step
-- follows. Idempotent.
-- KEYS: match (also its channel's name), steps, due, attempts, ended
-- ARGV: match id, the cursor that it follows ('' for the deal), due time, 1 if the match ends, N;
--       then N names and values for the match's hash; then the step's, starting with its cursor
-- Reply: 1 if the step is stored, 0 if another came first
-- Message: a MessagePack array of the cursor that it follows, then the step's names and values
local id, after, due, ends, count = unpack(ARGV)
local first = 6 + count
local cursor = ARGV[first + 1]
local entry_id = cursor:match('^%d+') .. '-0'
local current = redis.call('HMGET', KEYS[1], 'cursor', 'aborted')
if (current[1] or '') ~= after or current[2] then
  local entry = redis.call('XRANGE', KEYS[2], entry_id, entry_id)[1]
  return entry and entry[2][2] == cursor and 1 or 0
end

-- An error rolls nothing back, so the only write that can fail goes first.
redis.call('XADD', KEYS[2], entry_id, unpack(ARGV, first))
redis.call('HSET', KEYS[1], 'cursor', cursor, unpack(ARGV, 6, first - 1))
redis.call('ZADD', KEYS[3], due, id)
redis.call('HDEL', KEYS[4], id)
if ends == '1' then
  redis.call('ZADD', KEYS[5], due, id)
end
redis.call('SPUBLISH', KEYS[1], cmsgpack.pack({after, unpack(ARGV, first)}))
return 1
