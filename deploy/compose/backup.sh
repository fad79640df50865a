#!/bin/sh
# Backs up Compose's stores into a file on this machine, or restores them on an empty installation.
# FILE.keys has the signing secret and the push key: without them, every guest is gone.
set -eu
umask 077
fail() { echo "$1" >&2; exit 1; }

case $#:${1:-} in
  1:[!-]*) action=backup file=$1 ;;
  2:--restore) action=restore file=$2 ;;
  *) fail "usage: $0 [--restore] FILE" ;;
esac
directory=$(cd "$(dirname "$file")" && pwd)
name=$(basename "$file")
keys=$directory/$name.keys
cd "$(dirname "$0")/../.."

as_us() { docker compose run --rm -T --user "$(id -u):$(id -g)" --volume "$directory:/host" "$@"; }

if [ $action = backup ]; then
  if [ -e "$directory/$name" ] || [ -e "$keys" ]; then fail "$file or $keys is there already"; fi
  trap 'rm -f "$directory/$name" "$keys"' EXIT # Neither file is a backup without the other.
  trap 'exit 130' HUP INT TERM
  as_us --no-deps backup backup "/host/$name" # So that nothing is restarted under the players.
  : > "$keys"
  as_us --no-deps --entrypoint tar backup \
    -C /secrets -cf "/host/$name.keys" GOLDTOWER_SECRET GOLDTOWER_PUSH_KEY
  trap - EXIT
  echo "Those two are in $keys."
else
  tar -tf "$keys" > /dev/null || fail "$keys is missing or damaged, so nothing was restored"
  [ -z "$(docker compose ps --quiet game)" ] || fail "the game is running: docker compose stop"
  # The keys come first, so that no interruption leaves the restored stores with other keys.
  as_us backup restore --dry-run "/host/$name" > /dev/null
  docker compose run --rm -T --entrypoint tar secrets -C /secrets/game -xf - < "$keys"
  as_us backup restore "/host/$name"
  echo "The signing secret and the push key were restored from $keys."
fi
