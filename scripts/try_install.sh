#!/usr/bin/env bash
# Installs the last commit as a user would, outside the checkout, and runs the demo from there.
# pip builds and installs the wheel, so a file that the wheel lacks fails here.
# The arguments are the command that installs locked packages with uv.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT

# uv is only for speed: pip still checks the wheel's dependencies, and installs any missing ones.
.venv/bin/python -m venv --without-pip "$directory/venv"
"$@" --python "$directory/venv" --requirement pyproject.toml pip
cd "$directory"
# C optimization would double the build time, and changes no file's presence in the wheel.
MYPYC_OPT_LEVEL=0 venv/bin/pip install --quiet --no-compile --disable-pip-version-check \
  --constraint "$checkout/requirements.lock" "git+file://$checkout"
venv/bin/goldtower --version
if command -v cc > /dev/null; then venv/bin/goldtower --version | grep -q compiled; fi
venv/bin/goldtower contract contract
diff -r --exclude=buf.yaml contract/proto "$checkout/proto"
venv/bin/goldtower demo | tail -n 6
