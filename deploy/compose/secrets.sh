#!/bin/sh
# Makes each secret once, under the given directory. A container mounts only the part that it needs.
set -eu
cd "$1"
umask 022 # The readers are other users.

for file in game/GOLDTOWER_SECRET game/GOLDTOWER_PUSH_KEY postgres/password redis/password; do
  [ -s "$file" ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' > "$file"
done

echo "requirepass $(cat redis/password)" > redis/redis.conf
echo "redis://:$(cat redis/password)@redis:6379" > redis/GOLDTOWER_REDIS_URL
cat redis/GOLDTOWER_REDIS_URL > game/GOLDTOWER_REDIS_URL
echo "postgresql://goldtower:$(cat postgres/password)@postgres:5432/goldtower" \
  > game/GOLDTOWER_DATABASE_URL
