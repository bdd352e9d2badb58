#!/bin/sh
# Usage: check-simd.sh BUILD
# Checks that the AVX2, SSE2 and NEON builds give the scalar build's answers, bit for bit. NEON runs under QEMU.
set -eu

build=$1
arm64_root=$build/arm64/root

# Usage: answer NAME MODULE_FOLDER LUA_COMMAND...
answer() {
  name=$1 folder=$2
  shift 2
  LUA_PATH_5_4='./?.lua;lua/?.lua;lua/?/init.lua' LUA_CPATH_5_4="$folder/?.so" \
    "$@" spec/host/answers.lua >"$build/answers-$name.txt"
}

compare() {
  answer "$@"
  cmp -s "$build/answers-scalar.txt" "$build/answers-$1.txt" || {
    echo "The $1 build differs from the scalar one:" >&2
    diff "$build/answers-scalar.txt" "$build/answers-$1.txt" | head -n 20 >&2
    exit 1
  }
  echo "$1: the same $(wc -l <"$build/answers-$1.txt") lines of answers as scalar"
}

for simd in scalar base auto; do make BUILD="$build" LUA=5.4 SIMD=$simd; done
answer scalar "$build/5.4-scalar" lua5.4
compare base "$build/5.4-base" lua5.4
compare auto "$build/5.4" lua5.4

# There the builds above were NEON already.
[ "$(uname -m)" != aarch64 ] || exit 0

[ -x "$arm64_root/usr/bin/lua5.4" ] || tools/fetch-arm64-lua.sh "$arm64_root"
make BUILD="$build/arm64" LUA=5.4 SIMD=auto CC=aarch64-linux-gnu-gcc LUA_INCDIR="$arm64_root/usr/include/lua5.4" \
  CPPFLAGS="-I$arm64_root/usr/include/aarch64-linux-gnu"
compare neon "$build/arm64/5.4" qemu-aarch64 -L /usr/aarch64-linux-gnu \
  -E LD_LIBRARY_PATH="$arm64_root/lib/aarch64-linux-gnu" "$arm64_root/usr/bin/lua5.4"
