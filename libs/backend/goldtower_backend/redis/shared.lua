-- Every script starts with these functions.
local function now_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- The scheduler of matches, tournaments and deliveries. `schedule` is a sorted set of due times.
-- Returns up to `limit` members that are due at `now`, and reschedules each for `get_delay(member)`
-- ms later. So processing is at-least-once: a member is retried until its worker reschedules it.
local function take_due(schedule, now, limit, get_delay)
  local members = redis.call('ZRANGE', schedule, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
  for _, member in ipairs(members) do
    redis.call('ZADD', schedule, now + get_delay(member), member)
  end
  return members
end
