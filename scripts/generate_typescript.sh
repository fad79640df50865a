#!/usr/bin/env bash
# Generate the TypeScript messages and the API reference. With --check, fail if they are stale.
set -euo pipefail
cd "$(dirname "$0")/.."
output_directory=$(mktemp -d)
trap 'rm -rf "$output_directory"' EXIT

node_modules/.bin/buf generate --template clients/typescript/buf.gen.yaml --output "$output_directory"
for path in clients/typescript/src/generated docs/clients/reference.md; do
  if [[ ${1-} != --check ]]; then
    rm -rf "$path" && mv "$output_directory/$path" "$path"
  elif ! diff -rq "$path" "$output_directory/$path"; then
    echo "$path is stale. Run: make generated" >&2
    exit 1
  fi
done
