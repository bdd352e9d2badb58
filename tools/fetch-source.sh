#!/bin/sh
# Usage: fetch-source.sh PACKAGE FOLDER
# Unpacks the upstream archive of a Debian source package as FOLDER, unless that exists. apt gets lists of its own, so
# the system needs no deb-src lines.
set -eu

package=$1 folder=$2
[ ! -d "$folder" ] || exit 0

mkdir -p "$(dirname "$folder")"
scratch=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial" "$scratch/sources" "$scratch/unpacked"
: >"$scratch/status"

for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
  if grep -qs '/debian' "$file"; then
    sed -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" >"$scratch/sources/$(basename "$file")"
  fi
done

source_apt_get() {
  apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList=/dev/null \
    -o Dir::Etc::SourceParts="$scratch/sources" -o Dir::State::Lists="$scratch/lists" \
    -o Dir::State::Status="$scratch/status" -o Dir::Cache="$scratch" -o Acquire::Languages=none "$@"
}

# One unreachable source fails the update, though the others may hold all that is needed.
source_apt_get update || true
(cd "$scratch" && source_apt_get source --download-only "$package" >/dev/null)
tar -xf "$scratch"/*.orig.tar.[gx]z -C "$scratch/unpacked"
# Most archives hold one folder, but LuaJIT's has its files at the top.
set -- "$scratch"/unpacked/*
[ $# = 1 ] || set -- "$scratch/unpacked"
mv -T "$1" "$folder"
