#!/bin/sh
# Usage: check-simd.sh BUILD ARM64_FOLDER
# Checks that the scalar, SSE2 and NEON builds give the answers of the ordinary one, in BUILD/answers.txt, bit for bit.
# NEON runs under QEMU. They are built from the single file, which is quicker.
set -eu

build=$1 arm64_root=$2

# Usage: compare NAME MODULE_FOLDER LUA_COMMAND...
compare() {
  name=$1 folder=$2
  shift 2
  tools/same-answers.sh "$build/answers.txt" "$name" env LUA_PATH_5_4='./?.lua' LUA_CPATH_5_4="$folder/?.so" "$@"
}

for simd in scalar base; do
  make dist-so BUILD="$build" LUA=5.4 SIMD=$simd CFLAGS=-O0
  compare $simd "$build/5.4-$simd-dist" lua5.4
done

# There the ordinary build was NEON already.
[ "$(uname -m)" != aarch64 ] || exit 0

# Optimized and in GNU's dialect, where GCC would fuse multiplies and adds if the source let it.
[ -x "$arm64_root/usr/bin/lua5.4" ] || tools/fetch-arm64-lua.sh "$arm64_root"
make dist-so BUILD="$build/arm64" LUA=5.4 SIMD=auto CC=aarch64-linux-gnu-gcc CFLAGS=-std=gnu11 \
  LUA_INCDIR="$arm64_root/usr/include/lua5.4" CPPFLAGS="-I$arm64_root/usr/include/aarch64-linux-gnu"
compare neon "$build/arm64/5.4-dist" qemu-aarch64 -L /usr/aarch64-linux-gnu \
  -E LD_LIBRARY_PATH="$arm64_root/lib/aarch64-linux-gnu" "$arm64_root/usr/bin/lua5.4"
