#!/bin/sh
# Usage: check-refusals.sh LUA_SOURCE
# Checks that each build that would change results fails to compile, with a message that gives the cure.
set -eu

lua_source=$1
# shellcheck source=.ci/common.sh
. "$(dirname "$0")/common.sh"

compile() {
  "$@" -std=c11 -fsyntax-only -Isrc -I"$lua_source" src/bind/module.c >"$scratch/log" 2>&1
}

# Usage: refused CURE COMPILER FLAG...
refused() {
  cure=$1
  shift
  if compile "$@" || ! grep -q -e "error.*$cure" "$scratch/log"; then
    echo "'$*' must fail, and name $cure:" >&2
    cat "$scratch/log" >&2
    exit 1
  fi
}

for compiler in gcc clang; do
  compile $compiler || { cat "$scratch/log" >&2 && exit 1; }
  refused 'without -ffast-math' $compiler -ffast-math
  refused -Ofast $compiler -Ofast
  refused -fno-fast-math $compiler -ffinite-math-only
  # MSVC's own macros.
  refused /fp:precise $compiler -D_M_FP_FAST
  refused /arch:SSE2 $compiler -D_M_IX86_FP=0
done
for flag in -funsafe-math-optimizations -freciprocal-math -fno-signed-zeros; do refused -fno-fast-math gcc $flag; done
refused -fsingle-precision-constant gcc -fsingle-precision-constant
if [ "$(uname -m)" = x86_64 ]; then
  refused -mfpmath=sse gcc -mfpmath=387
  refused -mfpmath=sse gcc -m32
  refused -mfpmath=sse gcc -m32 -msse2
  refused -mfpmath=sse clang -m32 -march=i686
fi

cp "$lua_source"/*.h "$scratch"
sed -i 's/^#define LUA_32BITS.*/#define LUA_32BITS 1/' "$scratch/luaconf.h"
refused LUA_32BITS gcc -I"$scratch"
echo "Builds that would change results are refused."
