#!/usr/bin/env bash
# Builds substitutes for the Dockerfile's four base images from Debian 12, for a machine without
# registry access. They are stored in the given directory, not in the machine's image store.
set -euo pipefail
store=$1 redis_programs=$2 python_prefix=$3
buildah() { command buildah --root "$store/images" --runroot "$store/run" "$@"; }
inside() { buildah run --isolation chroot "$container" -- sh -ec "$1"; }
add() { inside "DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $*"; }
[ ! -e "$store/complete" ] || exit 0
rm -rf "$store"

container=$(buildah from scratch)
root=$(buildah mount "$container")
debootstrap --variant=minbase bookworm "$root"
add ca-certificates
cp -a "$python_prefix/." "$root/usr/local"
inside 'python -m ensurepip --default-pip; sed -i "1c#!/usr/local/bin/python" /usr/local/bin/pip; apt-get clean'
buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
buildah commit -q "$container" python:3.14-slim

# The Dockerfile only builds in the other three and copies from them, so one image serves as all.
add gcc libc6-dev postgresql-client
cp -L "$redis_programs"/redis-{server,cli} "$root/usr/local/bin"
cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/machine.crt" # pip uses the host's CAs.
buildah config --env PIP_CERT=/etc/ssl/machine.crt \
  ${PIP_INDEX_URL:+--env "PIP_INDEX_URL=$PIP_INDEX_URL"} "$container"
buildah commit -q --rm "$container" python:3.14
buildah tag python:3.14 postgres:18 redis:8
touch "$store/complete"
