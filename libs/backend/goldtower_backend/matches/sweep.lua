#!lua
-- Writes the sweepers' heartbeat, and takes the due matches, with exponential backoff.
-- KEYS: due, attempts, clock
-- ARGV: the batch size
-- Reply: service time, {{match id, attempt}, ...}

local BEAT_MS, FIRST_BACKOFF_MS, MAX_BACKOFF_MS, JITTER_MS = 800, 1000, 30000, 250

local now, wall, silence, lost = read_clock(KEYS[3])
if not silence or silence >= BEAT_MS or silence < 0 then
  -- Earlier releases do not write `current_beat`: see heartbeats/read_heartbeat.lua.
  redis.call('HSET', KEYS[3], 'beat', wall, 'current_beat', wall, 'lost', lost)
end

-- Without jitter, a replica that cannot read a match would be the first to retry it every time.
local taken = {}
take_due(KEYS[1], now, ARGV[1], function(id)
  local attempt = redis.call('HINCRBY', KEYS[2], id, 1)
  table.insert(taken, {id, attempt})
  return math.min(FIRST_BACKOFF_MS * 2 ^ (attempt - 1), MAX_BACKOFF_MS) + math.random(0, JITTER_MS)
end)
return {now, taken}
