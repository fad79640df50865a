#!lua flags=no-writes
-- Reads what a reader at some cursor needs to reach a match's newest step.
-- KEYS: match, steps, clock
-- ARGV: the reader's cursor or ''
-- Reply: nil if there is no such match; else service time, {cursor, aborted, dodger, disconnected},
--        a snapshot unless the reader's cursor will do, the cursor that the steps follow, the steps
local function seq_of(cursor)
  return tonumber(cursor:match('^%d+')) or 0
end

-- Returns nil if the log does not hold that cursor.
local function steps_after(cursor)
  local entries = redis.call('XRANGE', KEYS[2], seq_of(cursor), '+')
  local first = table.remove(entries, 1)
  return first and first[2][2] == cursor and entries or nil
end

local start = ARGV[1]
local match = redis.call('HMGET', KEYS[1], 'cursor', 'aborted', 'dodger', 'disconnected')
if not match[1] then
  return nil
end
local snapshot, steps = '', {}
if match[1] ~= start then
  -- Format 1 has a snapshot of the newest step, and may have steps that cannot be applied.
  local snapshot_cursor = redis.call('HGET', KEYS[1], 'snapshot_cursor') or match[1]
  steps = seq_of(start) >= seq_of(snapshot_cursor) and steps_after(start)
  if not steps then
    start, snapshot = snapshot_cursor, redis.call('HGET', KEYS[1], 'snapshot')
    steps = steps_after(start) or {}
  end
end
return {(read_clock(KEYS[3])), match, snapshot, start, steps}
