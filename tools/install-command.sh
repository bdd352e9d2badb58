#!/bin/sh
# Usage: install-command.sh BINDIR LUA_PROGRAM LIBDIR LUADIR
# Installs the `perception` command, set to find the module in LIBDIR and LUADIR whatever Lua's own paths are.
set -eu

command=$1/perception
install -d "$1"
{
  printf '#!/usr/bin/env %s\n' "$2"
  printf 'package.cpath = [[%s/?.so;]] .. package.cpath\n' "$3"
  printf 'package.path = [[%s/?.lua;%s/?/init.lua;]] .. package.path\n' "$4" "$4"
  tail -n +2 tools/command.lua
} >"$command"
chmod 755 "$command"
echo "install $command"
