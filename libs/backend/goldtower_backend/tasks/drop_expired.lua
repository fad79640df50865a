#!lua flags=allow-oom
-- Drops a batch of the oldest tasks of a Celery queue, if their time is past.
-- KEYS: queue
-- ARGV: the header that holds a task's time of sending, the cut-off in Unix seconds, how many stay
-- Reply: 1 if there may be more to drop, else 0

local BATCH = 200

for _ = 1, BATCH do
  if redis.call('LLEN', KEYS[1]) <= tonumber(ARGV[3]) then
    return 0
  end
  local oldest = cjson.decode(redis.call('LINDEX', KEYS[1], -1))
  if oldest.headers[ARGV[1]] >= tonumber(ARGV[2]) then
    return 0
  end
  redis.call('RPOP', KEYS[1])
end
return 1
