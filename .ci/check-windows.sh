#!/bin/sh
# Usage: check-windows.sh BUILD LUA_EXE WINE_PREFIX
# Runs BUILD/windows/perception.dll under Wine, and checks that it gives the pinned hash.
set -eu

build=$1 lua=$2
# Without the overrides, a new prefix offers to download Mono and Gecko.
export WINEPREFIX="$3" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY
trap 'wineserver --wait' EXIT

wine "$lua" spec/host/single_file.lua "$build/windows/?.dll"
printf 'windows: '
LUA_PATH_5_4='./?.lua' LUA_CPATH_5_4="$build/windows/?.dll" wine "$lua" spec/host/simulate.lua
