"""CPU and memory benchmarks of the game service and Redis. See docs/operators/capacity.md."""
