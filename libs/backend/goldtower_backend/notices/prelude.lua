-- An inbox is a hash. Its field `last` is the newest notice's id. Each other field is an entry,
-- `time id version key notice`: when it was written, and for a notice, its id, a number that orders
-- its writers, what tells it from the one before, and its JSON. A closed notice has no JSON; it stays
-- so that a repeat cannot open it again. Other entries hold one number, as their version.
--
-- A channel's outbox is two sorted sets of the same members: when each is due, and its next try.
local MAX_ENTRIES, PRUNED_SIZE = 300, 240

local function parse(stored)
  local time, id, version, key, notice = stored:match('^(%d+) (%d+) (%d+) (%S*) (.*)$')
  return {time = tonumber(time), id = tonumber(id), version = tonumber(version), key = key,
    notice = notice}
end

local function read_entry(inbox, field)
  local stored = redis.call('HGET', inbox, field)
  return stored and parse(stored) or {time = 0, id = 0, version = 0, key = '', notice = ''}
end

local function is_open_turn(field, entry)
  return entry.notice ~= '' and field:find('^turn ')
end

local function prune(inbox)
  local stored, spare = redis.call('HGETALL', inbox), {}
  for index = 1, #stored, 2 do
    local field = stored[index]
    local entry = field ~= 'last' and not field:find('^sent ') and parse(stored[index + 1])
    if entry and not is_open_turn(field, entry) then
      table.insert(spare, {field = field, time = entry.time})
    end
  end
  table.sort(spare, function(one, other) return one.time < other.time end)
  for index = 1, math.min(#spare, #stored / 2 - PRUNED_SIZE) do
    redis.call('HDEL', inbox, spare[index].field)
  end
end

local function write_entry(inbox, field, entry, keep)
  local numbers = string.format('%d %d %d', now_ms(), entry.id, entry.version)
  redis.call('HSET', inbox, field, table.concat({numbers, entry.key, entry.notice}, ' '))
  if keep then
    redis.call('PEXPIRE', inbox, keep)
  end
  if redis.call('HLEN', inbox) > MAX_ENTRIES then
    prune(inbox)
  end
end

local function add_delivery(due, tries, member, at)
  redis.call('ZADD', due, 'LT', at, member)
  redis.call('ZADD', tries, 'LT', at, member)
end
