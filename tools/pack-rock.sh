#!/bin/sh
# Usage: pack-rock.sh FOLDER
# Packs the working tree's sources into a source rock in FOLDER.
set -eu

command -v luarocks >/dev/null || {
  echo "Packing a rock needs LuaRocks. On Debian: apt-get install luarocks" >&2
  exit 1
}

rock=$(basename rockspec/*.rockspec .rockspec)
release=${rock%-*}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$release" "$1"
cp -R LICENSE Makefile README.md examples lua rockspec src tools "$stage/$release"
(cd "$stage" && tar -czf "$release.tar.gz" "$release" && luarocks pack "$release/rockspec/$rock.rockspec" >/dev/null)
mv "$stage/$rock.src.rock" "$1"
echo "packed $1/$rock.src.rock"
