#!lua flags=allow-oom
-- Opens, replaces or closes one notice, and adds its deliveries. Idempotent.
-- KEYS: inbox, then the two keys of each outbox
-- ARGV: the topic, its subject, version, key, the notice or '' to close it, ms to keep the
--       inbox, broadcast channel, player id, then the delay in ms for each outbox
local ROLLBACK_MS = 10 * 60 * 1000 -- No writer is this late: Redis has lost the higher version.
local topic, subject, version, key, notice, keep, channel, player = unpack(ARGV)
local field, now = topic .. ' ' .. subject, now_ms()
local entry = read_entry(KEYS[1], field)
if tonumber(version) < entry.version and now - entry.time < ROLLBACK_MS then
  return
end

local is_seen = topic == 'match' and read_entry(KEYS[1], 'seen ' .. subject).version >= tonumber(version)
local is_new, was_open = key ~= entry.key, entry.notice ~= ''
entry.version = version
if is_new then
  entry.key, entry.notice = key, is_seen and '' or notice
end
local opens = is_new and entry.notice ~= ''
if opens then
  -- At least the time, so that an id is not used again after the inbox has expired.
  entry.id = math.max(now, (tonumber(redis.call('HGET', KEYS[1], 'last')) or 0) + 1)
  redis.call('HSET', KEYS[1], 'last', string.format('%d', entry.id))
  for index = 1, (#KEYS - 1) / 2 do
    add_delivery(KEYS[2 * index], KEYS[2 * index + 1], player, entry.id + ARGV[8 + index])
  end
end
write_entry(KEYS[1], field, entry, keep)
if opens or (is_new and was_open) then
  redis.call('PUBLISH', channel, player)
end
