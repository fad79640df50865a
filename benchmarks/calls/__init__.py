"""Times every RPC on a small site and on one ten times as large. See docs/operators/capacity.md."""
