#!/bin/sh
# Usage: pack-rock.sh FOLDER
# Packs the working tree's sources into a source rock in FOLDER. A source rock is a zip of the rockspec and the archive
# that it names; `luarocks pack` would want that archive at an absolute URL.
set -eu

command -v zip >/dev/null || {
  echo "Packing a rock needs zip. On Debian: apt-get install zip" >&2
  exit 1
}

rock=$(basename rockspec/*.rockspec .rockspec)
release=${rock%-*}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$release" "$1"
cp -R LICENSE Makefile README.md examples lua rockspec src tools "$stage/$release"
(cd "$stage" && tar -czf "$release.tar.gz" "$release" &&
  zip -qj "$rock.src.rock" "$release/rockspec/$rock.rockspec" "$release.tar.gz")
mv "$stage/$rock.src.rock" "$1"
echo "packed $1/$rock.src.rock"
