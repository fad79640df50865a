#!lua flags=allow-oom
-- Reads what a home page shows, and clears out what has lapsed.
-- KEYS: listings, open rooms, open rooms over days, online, then each queue
-- ARGV: the most rooms of each kind
-- Reply: the rooms' listings, how many are online, and each queue's length
local now, codes, online, lengths = now_ms(), {}, 0, {}
for list = 2, 3 do
  for _, code in ipairs(redis.call('ZRANGE', KEYS[list], 0, ARGV[1] - 1, 'REV')) do
    table.insert(codes, code)
  end
end
redis.call('ZREMRANGEBYSCORE', KEYS[4], '-inf', now)
for _, report in ipairs(redis.call('ZRANGE', KEYS[4], 0, -1)) do
  online = online + report:match('%d+$')
end
for index = 5, #KEYS do
  table.insert(lengths, redis.call('ZCOUNT', KEYS[index], now, '+inf'))
end
return {codes[1] and redis.call('HMGET', KEYS[1], unpack(codes)) or {}, online, lengths}
