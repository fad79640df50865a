#!lua flags=no-writes
-- Reads a tournament's summary, and one player's entry.
-- KEYS: tournament
-- ARGV: the player's id, or ''
-- Reply: Redis's time, the summary, and the entry. Each is '' if there is none
local summary, entries = unpack(redis.call('HMGET', KEYS[1], 'summary', 'entries'))
local _, prefix_end = string.find(entries or '', '\n' .. ARGV[1] .. ' ', 1, true)
local entry = prefix_end and string.match(entries, '[^\n]*', prefix_end + 1)
return {now_ms(), summary or '', entry or ''}
