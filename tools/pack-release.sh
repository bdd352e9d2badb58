#!/bin/sh
# Usage: pack-release.sh KIND VERSION DIST ARCHIVE [LIBRARY]
# Writes one archive of a release. KIND is cmake, defold or love-SYSTEM, and DIST holds the single file.
set -eu

kind=$1 version=$2 dist=$3 archive=$4
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
top=$stage/files/perception-$version-$kind

case $kind in
love-*)
  # It is unpacked among a game's own files, so everything but the library goes in one folder.
  folder=$stage/files/perception
  mkdir -p "$stage/files"
  cp -R lua/perception "$folder"
  cp tools/release/love/core.lua "$folder"
  cp "$5" "$stage/files"
  ;;
cmake)
  folder=$top
  mkdir -p "$folder"
  cp "$dist/perception.c" "$dist/perception.h" tools/release/cmake/CMakeLists.txt "$folder"
  cp -R examples/embed "$folder/example"
  ;;
defold)
  folder=$top/perception
  mkdir -p "$folder/src"
  cp tools/release/defold/game.project "$top"
  cp tools/release/defold/ext.manifest "$folder"
  cp tools/release/defold/extension.cpp "$folder/src"
  # Defold keeps Lua's headers in a folder of its own, and compiles every source as C++.
  for pair in perception.c:perception.cpp perception.h:perception.h; do
    sed -E 's,^#include <(lua|lauxlib)\.h>,#include <dmsdk/lua/\1.h>,' "$dist/${pair%:*}" >"$folder/src/${pair#*:}"
  done
  ;;
esac
cp LICENSE "$folder"
sed "s/@VERSION@/$version/" "tools/release/${kind%%-*}/README.txt" >"$folder/README.txt"

(cd "$stage/files" && find . -type f | LC_ALL=C sort | zip -q -X -@ "$stage/archive.zip")
mkdir -p "$(dirname "$archive")"
mv "$stage/archive.zip" "$archive"
echo "packed $archive"
