#!/bin/sh
# Usage: WARNINGS=... check-dist.sh BUILD MODULE_FOLDER LUA_SOURCE
# Checks that the single file compiles as C++ with GCC and Clang, keeps its names to itself, and gives the
# pinned hash. MODULE_FOLDER holds it compiled as C by the default compiler.
set -eu

build=$1 module_folder=$2 lua_source=$3
source=$build/dist/perception.c
cpp=$build/dist-cpp
cpp_warnings=$(echo "$WARNINGS" | sed 's/-W[a-z]*-prototypes//g')
mkdir -p "$cpp"

# Usage: check NAME FOLDER LUA_PROGRAM
check() {
  nm --extern-only --defined-only "$2/perception.o" >"$2/symbols"
  # Weak symbols, V and W, are the C++ library's inline functions and exception handler.
  if grep -vE ' ([VW] .*|T luaopen_perception(_(core|tiled|obj|heightmap|love))?)$' "$2/symbols"; then
    echo "$1: the names above could clash with a host's" >&2
    exit 1
  fi
  "$3" spec/host/single_file.lua "$2/?.so"
  "$3" spec/host/sandbox.lua "$2/perception.so"
  printf '%s: ' "$1"
  LUA_PATH_5_4='./?.lua' LUA_CPATH_5_4="$2/?.so" "$3" spec/host/simulate.lua
}

check single-file "$module_folder" lua5.4

# shellcheck disable=SC2086 # one word a flag
{
  g++ -x c++ -std=c++11 $cpp_warnings -I"$lua_source" -fsyntax-only "$source"
  clang++ -x c++ -std=c++20 $cpp_warnings -I"$lua_source" -DPERCEPTION_LUA_IS_CPP -fPIC -c \
    -o "$cpp/perception.o" "$source"
}
clang++ -shared -o "$cpp/perception.so" "$cpp/perception.o"

# Compiled as C++, Lua has mangled names and raises errors as exceptions.
if [ ! -x "$cpp/lua" ]; then
  for file in "$lua_source"/*.c; do
    [ "$file" = "$lua_source/luac.c" ] || echo "#include \"$file\""
  done >"$cpp/lua.cpp"
  g++ -O1 -w -DLUA_USE_LINUX -DLUA_CORE -DLUA_LIB -rdynamic -o "$cpp/lua" "$cpp/lua.cpp" -ldl
fi
check c++ "$cpp" "$cpp/lua"
