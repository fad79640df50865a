#!lua flags=no-writes
-- Reads a tournament, unless the reader has that version.
-- KEYS: tournament
-- ARGV: the reader's version, or ''
-- Reply: Redis's time, the version ('' if there is no such tournament), the contents or ''
local version = redis.call('HGET', KEYS[1], 'version') or ''
return {now_ms(), version, version ~= ARGV[1] and redis.call('HGET', KEYS[1], 'contents') or ''}
