#!lua flags=allow-oom
-- Stores the installation id. A full Redis takes it too: only a started replica can free memory.
-- KEYS: the installation record
-- ARGV: the id; optionally 'replace', to discard the present record first
if ARGV[2] == 'replace' then
  redis.call('DEL', KEYS[1])
end
redis.call('HSETNX', KEYS[1], 'id', ARGV[1])
