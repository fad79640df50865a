"""The servers' fast protobuf encoders. A package of its own, so that mypyc can compile it."""
