#!/bin/sh
# Usage: fetch-arm64-lua.sh FOLDER
# Unpacks Debian's arm64 Lua 5.4 into FOLDER. apt gets lists of its own, so the system gains no foreign architecture.
set -eu

# shellcheck source=.ci/common.sh
. "$(dirname "$0")/common.sh"
mkdir -p "$scratch/lists/partial"
: >"$scratch/status"

arm64_apt_get() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State::Lists="$scratch/lists" -o Dir::State::Status="$scratch/status" -o Dir::Cache="$scratch" \
    -o Acquire::Languages=none "$@"
}

# One unreachable source fails the update, though the others may hold all that is needed.
arm64_apt_get update || true
(cd "$scratch" && arm64_apt_get download lua5.4 liblua5.4-dev libreadline8 libtinfo6)
for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" "$scratch/root"; done

mkdir -p "$1"
cp -a "$scratch/root/." "$1"
