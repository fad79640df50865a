#!lua flags=allow-oom
-- Closes notices by their ids, but none of a turn.
-- KEYS: inbox
-- ARGV: broadcast channel, player id, then the ids
local named, stored, has_closed = {}, redis.call('HGETALL', KEYS[1]), false
for index = 3, #ARGV do
  named[ARGV[index]] = true
end
for index = 1, #stored, 2 do
  local field = stored[index]
  local entry = named[stored[index + 1]:match('^%d+ (%d+)')] and parse(stored[index + 1])
  if entry and entry.notice ~= '' and not is_open_turn(field, entry) then
    entry.notice, has_closed = '', true
    write_entry(KEYS[1], field, entry)
  end
end
if has_closed then
  redis.call('PUBLISH', ARGV[1], ARGV[2])
end
