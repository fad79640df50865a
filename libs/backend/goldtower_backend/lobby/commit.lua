#!lua
-- Runs a transaction's commands, if no record that it read has changed: a multi-key compare-and-set.
-- KEYS: the records that it read, then every other key that it writes
-- ARGV: MessagePack of {its version, each record's expected version ('' if absent), its commands,
--       the broadcast channel, the topics}. A command is {name, index into KEYS, arguments...}
-- Reply: 1 if it is stored, now or by an earlier attempt; 0 on a conflict
local version, expected, commands, channel, topics = unpack(cmsgpack.unpack(ARGV[1]))
local has_conflict = false
for index, each in ipairs(expected) do
  local current = redis.call('HGET', KEYS[index], 'version') or ''
  if current == version then
    return 1
  end
  has_conflict = has_conflict or current ~= each
end
if has_conflict then
  return 0
end
for _, command in ipairs(commands) do
  redis.call(command[1], KEYS[command[2]], unpack(command, 3))
end
for _, topic in ipairs(topics) do
  redis.call('PUBLISH', channel, topic)
end
return 1
