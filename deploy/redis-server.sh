#!/bin/sh
# Starts Redis with the modules that its official image loads, since a dump from there may need them.
for module in /opt/redis/lib/redis/modules/*.so; do
  [ ! -e "$module" ] || set -- "$@" --loadmodule "$module"
done
exec /opt/redis/bin/redis-server "$@"
