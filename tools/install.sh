#!/bin/sh
# Usage: install.sh MODULE LIBDIR LUADIR
# Copies the C module into LIBDIR and everything under lua/ into LUADIR.
set -eu

module=$1 libdir=$2 luadir=$3

copy() {
  install -d "$(dirname "$3")"
  install -m "$1" "$2" "$3"
  echo "install $3"
}

copy 755 "$module" "$libdir/perception/$(basename "$module")"
find lua -name '*.lua' | sort | while read -r file; do
  copy 644 "$file" "$luadir/${file#lua/}"
done
