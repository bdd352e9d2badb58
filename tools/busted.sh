#!/bin/sh
# Usage: busted.sh LUA_PROGRAM [BUSTED_ARGUMENT...]
# Runs busted on that interpreter, with the library SANITIZER_RUNTIME preloaded if one is named.
set -eu

lua=$1
shift
busted=$(command -v busted) || {
  echo "busted is not on PATH: install it with 'luarocks install busted'" >&2
  exit 1
}

if [ "$lua" = lua5.5 ] && ! "$lua" -e 'require "lfs"' 2>/dev/null; then
  set -- "$lua" spec/host/busted_without_rocks.lua "$@"
elif head -n 1 "$busted" | grep -q lua; then
  set -- "$lua" "$busted" "$@"
else
  # LuaRocks installs a shell wrapper, which only busted's own --lua can redirect.
  set -- "$busted" --lua="$lua" "$@"
fi

if [ -n "${SANITIZER_RUNTIME:-}" ]; then
  exec env LD_PRELOAD="$SANITIZER_RUNTIME" UBSAN_OPTIONS=print_stacktrace=1 "$@"
fi
exec "$@"
