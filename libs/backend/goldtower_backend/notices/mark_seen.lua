#!lua
-- Raises the step up to which a player has seen a match, and closes a notice that it covers.
-- KEYS: inbox
-- ARGV: match id, step, ms to keep the inbox, broadcast channel, player id
-- Reply: the highest step so far
local match_id, step, keep, channel, player = unpack(ARGV)
local seen = read_entry(KEYS[1], 'seen ' .. match_id)
if tonumber(step) > seen.version then
  seen.version = tonumber(step)
  write_entry(KEYS[1], 'seen ' .. match_id, seen, keep)
  local entry = read_entry(KEYS[1], 'match ' .. match_id)
  if entry.notice ~= '' and entry.version <= seen.version then
    entry.notice = ''
    write_entry(KEYS[1], 'match ' .. match_id, entry)
    redis.call('PUBLISH', channel, player)
  end
end
return seen.version
