#!lua flags=allow-oom
-- Reports whether a replica has swept a shard recently. Release 0.1.0 writes `beat` without
-- `current_beat`. Release 0.2.0 also creates `own_beat` at every sweep, even when another replica
-- writes every `beat` first. Either sign is kept in `earlier_beat`, for other callers.
-- KEYS: the shard's clock
-- ARGV: the maximum age of a heartbeat, in ms; 1 to count only an earlier release's, else 0
-- Reply: 1 if there is such a heartbeat, else 0
local beat, current, own, earlier =
  unpack(redis.call('HMGET', KEYS[1], 'beat', 'current_beat', 'own_beat', 'earlier_beat'))
if own or beat ~= current then
  earlier = beat ~= current and beat or own
  redis.call('HSET', KEYS[1], 'earlier_beat', earlier)
  redis.call('HDEL', KEYS[1], 'own_beat', 'legacy')
end
local latest = ARGV[2] == '0' and beat or earlier
local age = latest and now_ms() - latest
return age and age >= 0 and age < tonumber(ARGV[1]) and 1 or 0
