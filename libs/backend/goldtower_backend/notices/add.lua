#!lua
-- Adds a delivery that is due at once.
-- KEYS: due, tries
-- ARGV: member
add_delivery(KEYS[1], KEYS[2], ARGV[1], now_ms())
