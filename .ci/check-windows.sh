#!/bin/sh
# Usage: check-windows.sh BUILD LUA_EXE WINE_PREFIX
# Runs BUILD/windows/perception.dll under Wine, and checks that it gives the pinned hash.
set -eu

build=$1 lua=$2
# shellcheck source=.ci/common.sh
. "$(dirname "$0")/common.sh"
use_wine "$3"

wine "$lua" spec/host/single_file.lua "$build/windows/?.dll"
printf 'windows: '
LUA_PATH_5_4='./?.lua' LUA_CPATH_5_4="$build/windows/?.dll" wine "$lua" spec/host/simulate.lua
