#!lua flags=no-writes
-- Reads a shard's service time.
-- KEYS: clock
return (read_clock(KEYS[1]))
