#!/usr/bin/env bash
# Installs the Debian packages that the tests need. The tests fetch conda-forge's programs themselves.
# Browsers and libraries are installed system-wide, with sudo. Servers are only unpacked into .tools,
# since installing one would also start it as a system service.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD/.tools/debian
PATH=$root/usr/bin:$root/usr/sbin:$PATH

has_any() { [ -n "$(command -v "$@")" ]; }

servers=() dependencies=()
# conda-forge's Prometheus has no promtool, and is too old for the tests' flags.
has_any promtool || servers+=(prometheus)
has_any prometheus-alertmanager || servers+=(prometheus-alertmanager)
has_any pebble || servers+=(pebble) # An ACME server.
has_any pgbouncer || servers+=(pgbouncer)
has_any chromium-headless-shell chromium google-chrome chromium-browser || dependencies+=(chromium-headless-shell)
has_any firefox-esr firefox || dependencies+=(firefox-esr)
has_any openssl || dependencies+=(openssl)
[ $((${#servers[@]} + ${#dependencies[@]})) -gt 0 ] || exit 0

if ! has_any apt-get; then
  echo "Without apt-get, install these yourself, or their tests fail:" "${servers[@]}" "${dependencies[@]}" >&2
  exit 0
fi
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT
chmod 755 "$downloads"
cd "$downloads"
echo "Installing the tests' programs:" "${servers[@]}" "${dependencies[@]}"
$as_root apt-get update -qq
for server in "${servers[@]}"; do
  apt-get download -qq -o APT::Sandbox::User=root "$server"
  mapfile -t -O ${#dependencies[@]} dependencies < <(dpkg-deb -f "$server"_*.deb Depends | grep -oP '(^|, )\Klib(?!js)[^,]+')
done
$as_root env DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends "${dependencies[@]}" > /dev/null
mkdir -p "$root"
for server in "${servers[@]}"; do dpkg-deb -x "$server"_*.deb "$root"; done
if [[ ${servers[*]} = *alertmanager* ]]; then # Debian's build reads its templates from a fixed path.
  $as_root install -m 644 -D -t /usr/share/prometheus/alertmanager "$root"/usr/share/prometheus/alertmanager/*.tmpl
fi
