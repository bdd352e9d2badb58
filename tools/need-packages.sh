#!/bin/sh
# Usage: need-packages.sh PACKAGE...
# Installs the Debian packages that are missing, or fails with the command that would.
set -eu

# Elsewhere the packages have other names, so the build itself shows what is missing.
command -v dpkg-query >/dev/null || exit 0

missing=
for package in "$@"; do
  dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    missing="$missing $package"
done
[ -n "$missing" ] || exit 0

give_up() {
  echo "Could not install:$missing. Run this as root, then try again:" >&2
  echo "  apt-get update && apt-get install --no-install-recommends$missing" >&2
  exit 1
}

if [ "$(id -u)" -eq 0 ]; then
  sudo=
elif command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
  sudo=sudo
else
  give_up
fi

echo "Installing the missing packages:$missing"

apt_get() {
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# One unreachable source fails the update, though the others may hold all that is needed.
apt_get update || true
# shellcheck disable=SC2086 # one word a package
apt_get install --no-install-recommends $missing || give_up
