-- Deadlines are in service time: Redis's clock, minus the time during which no sweeper ran.
-- So an outage moves every deadline at once, and no player is charged for it.

local OUTAGE_MS = 2000

-- Returns the service time, Redis's time, the time since the last heartbeat, and the time lost.
local function read_clock(clock)
  local wall = now_ms()
  local stored = redis.call('HMGET', clock, 'beat', 'lost')
  local silence = wall - (tonumber(stored[1]) or wall)
  local lost = tonumber(stored[2]) or 0
  if silence > OUTAGE_MS or silence < 0 then
    lost = lost + silence
  end
  return wall - lost, wall, stored[1] and silence, lost
end
