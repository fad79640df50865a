#!lua flags=allow-oom
-- Forgets a claim once its match is dealt, and lists the match if it is public.
-- KEYS: claims, public matches
-- ARGV: match id, 1 to list it

if redis.call('HDEL', KEYS[1], ARGV[1]) > 0 and ARGV[2] == '1' then
  local newest = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]
  -- Scores are the pages' cursors, so no two may be equal.
  redis.call('ZADD', KEYS[2], math.max(now_ms(), (tonumber(newest) or 0) + 1), ARGV[1])
end
