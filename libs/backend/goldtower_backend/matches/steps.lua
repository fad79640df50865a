#!lua flags=no-writes
-- Reads a range of a match's log. As a script, it replies in one form on every kind of connection.
-- KEYS: steps
-- ARGV: the first step's number, and the last one's
return redis.call('XRANGE', KEYS[1], ARGV[1], ARGV[2])
