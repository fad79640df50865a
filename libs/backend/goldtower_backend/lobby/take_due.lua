#!lua flags=allow-oom
-- Takes the members of a schedule that are due, each with a fixed retry delay.
-- KEYS: the schedule
-- Reply: the members
local RETRY_MS, BATCH_SIZE = 5000, 20
return take_due(KEYS[1], now_ms(), BATCH_SIZE, function() return RETRY_MS end)
