#!lua flags=allow-oom
-- Records the last notice sent to a destination, and deletes stale destinations.
-- KEYS: inbox
-- ARGV: the destination, the notice's id, then each destination that is gone
if redis.call('EXISTS', KEYS[1]) == 1 then
  write_entry(KEYS[1], 'sent ' .. ARGV[1], {id = 0, version = ARGV[2], key = '', notice = ''})
  for index = 3, #ARGV do
    redis.call('HDEL', KEYS[1], 'sent ' .. ARGV[index])
  end
end
