#!/bin/sh
# Usage: check-archive.sh HOST ARCHIVE [ARGUMENT...]
# Unpacks an archive of a release in an empty folder, and uses it on that host as its README.txt says.
set -eu

host=$1 archive=$(realpath "$2") checkout=$PWD
shift 2
# shellcheck source=.ci/common.sh
. "$(dirname "$0")/common.sh"
unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4 LUA_INIT MAKEFLAGS
game="$scratch/Zoë's game"
unzip -q "$archive" -d "$game"

# Usage: prints TEXT COMMAND...
prints() {
  text=$1
  shift
  quietly "$@"
  grep -qF "$text" "$scratch/log" || fail "'$*' did not print '$text', but: $(cat "$scratch/log")"
}

# Usage: readme_code README FIRST LAST. Prints the indented lines between two patterns.
readme_code() {
  sed -n "/$2/,/$3/s/^    //p" "$1"
}

# Usage: in_window FOLDER COMMAND...
in_window() (
  cd "$1"
  shift
  SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy ALSOFT_DRIVERS=null LIBGL_ALWAYS_SOFTWARE=1 XDG_DATA_HOME="$scratch/saves" \
    xvfb-run --auto-servernum timeout 120 "$@"
)

# Usage: pack FOLDER [ZIP_OPTION...]. Writes FOLDER/game.love, and FOLDER/fused.
pack() {
  folder=$1
  shift
  mkdir "$folder"
  (cd "$game" && zip -qr "$folder/game.love" . "$@")
  cat "$(command -v love)" "$folder/game.love" >"$folder/fused"
  chmod +x "$folder/fused"
}

check_love() {
  glibc=$(objdump -T "$game/perception.so" | grep -o 'GLIBC_[0-9.]*' | { cat && echo GLIBC_2.17; } | sort -V | tail -1)
  [ "$glibc" = GLIBC_2.17 ] || fail "the library needs $glibc, which is newer than its README.txt says"
  readme_code "$game/perception/README.txt" '^2\.' '^3\.' >"$game/main.lua"
  # The game ends after its first frame, or at an error. It requires perception.love first.
  cat >"$game/conf.lua" <<'END'
function love.errorhandler(message) print(message) os.exit(1) end
local run = love.run
function love.run()
  local frame = run()
  return function() frame() return 0 end
end
require "perception.love"
END
  prints spotted in_window "$game" love .
  prints spotted in_window / love "$game"
  pack "$scratch/beside" -x perception.so
  if in_window / "$scratch/beside/fused" >"$scratch/log" 2>&1 || ! grep -q 'beside main.lua' "$scratch/log"; then
    fail "a game without the library must say where it goes, but: $(cat "$scratch/log")"
  fi
  cp "$game/perception.so" "$scratch/beside"
  prints spotted in_window / love "$scratch/beside/game.love"
  prints spotted in_window / "$scratch/beside/fused"
  [ -z "$(find "$scratch" -name '*-perception.so')" ] || fail "the library was copied needlessly"
  pack "$scratch/inside"
  prints spotted in_window / love "$scratch/inside/game.love"
  prints spotted in_window / "$scratch/inside/fused"
  prints spotted in_window "$scratch" inside/fused # finds the copy of the run before

  # The library alone, with the manual's lines.
  mkdir "$scratch/alone"
  mv "$game/perception" "$scratch/alone"
  sed -i '/^require/d' "$game/conf.lua"
  prints spotted in_window / love "$game"
  { grep '^package.cpath = love' docs/love.md && cat "$game/main.lua"; } >"$scratch/main.lua"
  mv "$scratch/main.lua" "$game"
  pack "$scratch/alone/packed" -x perception.so
  cp "$game/perception.so" "$scratch/alone/packed"
  prints spotted in_window / "$scratch/alone/packed/fused"

  printf 'love: the game runs in a folder, packed and fused; '
  LUA_PATH='./?.lua' LUA_CPATH="$game/?.so" luajit spec/host/simulate.lua
}

# Usage: check_windows LUAJIT_EXE WINE_PREFIX
check_windows() {
  imports=$(x86_64-w64-mingw32-objdump -p "$game/perception.dll" | sed -n 's/.*DLL Name: //p' | LC_ALL=C sort | xargs)
  [ "$imports" = "KERNEL32.dll lua51.dll msvcrt.dll" ] || fail "the DLL needs $imports"
  use_wine "$2"
  cp "$game/perception.dll" "$scratch" # LuaJIT's own loader takes only plain letters in a path
  wine "$1" spec/host/single_file.lua "$scratch/?.dll"
  wine "$1" spec/host/sandbox.lua "$scratch/perception.dll"
  printf 'windows: '
  LUA_PATH='./?.lua' LUA_CPATH="$scratch/?.dll" wine "$1" spec/host/simulate.lua
}

check_macos() {
  library=$game/perception.dylib
  for processor in arm64 x86_64; do
    prints _luaopen_perception_core llvm-nm-14 --arch=$processor --defined-only --extern-only "$library"
    # Whatever is left for the loader to find must be Lua's.
    llvm-nm-14 --arch=$processor -m --undefined-only "$library" >"$scratch/imports"
    grep -q ' _lua_settop$' "$scratch/imports" || fail "$processor has no imports"
    ! grep -vE ' _luaL?_\w+$|\(from libSystem\)' "$scratch/imports" || fail "$processor needs the names above"
  done
  echo "macos: both processors' code needs only Lua and the system"
}

check_cmake() {
  mv "$game"/* "$scratch/perception"
  cd "$scratch/perception"
  readme_code README.txt '^To build' '^To use' >"$scratch/commands"
  prints 'alerted at 9 m' sh -e "$scratch/commands"

  # As a part of a game that has its own Lua and fast floats.
  cd "$scratch"
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(game C)
add_compile_options(-ffast-math)
add_library(my_lua INTERFACE)
target_include_directories(my_lua INTERFACE /usr/include/luajit-2.1)
target_link_libraries(my_lua INTERFACE luajit-5.1)
add_executable(my_game "$checkout/spec/host/linked_host.c")
$(readme_code perception/README.txt '^To use' '^Then')
END
  quietly cmake -S . -B build
  quietly cmake --build build
  cd "$checkout"
  printf 'cmake: the example runs; '
  LUA_PATH='./?.lua' "$scratch/build/my_game" spec/host/simulate.lua
}

check_defold() {
  mv "$game"/*/perception "$scratch"
  extension=$scratch/perception
  mkdir "$scratch/dmsdk"
  ln -s /usr/include/luajit-2.1 "$scratch/dmsdk/lua"
  clang++ -std=c++11 -O1 -Wall -Werror -fno-exceptions -fno-rtti -fvisibility=hidden -Ispec/host/defold -I"$scratch" \
    -DEXTENSION="$(sed -n 's/^name: "\(.*\)"/\1/p' "$extension/ext.manifest")" \
    -o "$scratch/engine" spec/host/defold/engine.cpp "$extension"/src/*.cpp -lluajit-5.1
  readme_code "$extension/README.txt" '^Scripts' '^The level' >"$scratch/example.lua"
  prints spotted "$scratch/engine" "$scratch/example.lua"
  echo 'print("defold: " .. dofile "spec/host/without_require.lua"(perception, perception, loadfile))' >"$scratch/all.lua"
  "$scratch/engine" "$scratch/all.lua"
}

# The world holds a game of its own, with one mod.
check_luanti() {
  mod=$scratch/world/game/mods/guards
  mkdir -p "$mod"
  cp -R "$game/perception.so" spec/host/luanti/init.lua examples/embed/rules.lua spec "$mod"
  echo 'name = guards' >"$mod/mod.conf"
  echo 'title = Check' >"$scratch/world/game/game.conf"
  printf '%s\n' 'gameid = check' 'mod_storage_backend = sqlite3' 'player_backend = sqlite3' \
    'auth_backend = sqlite3' >"$scratch/world/world.mt"
  printf '%s\n' 'bind_address = 127.0.0.1' 'ipv6_server = false' 'server_announce = false' 'port = 30917' \
    'mg_name = singlenode' 'secure.trusted_mods = guards' >"$scratch/minetest.conf"
  prints 'as pinned' env HOME="$scratch" PATH="$PATH:/usr/games" timeout 300 \
    minetestserver --config "$scratch/minetest.conf" --world "$scratch/world" --logfile ''
  grep -q 'listening on 127.0.0.1' "$scratch/log" || fail "the server did not start: $(cat "$scratch/log")"
  ! grep -E 'WARNING|ERROR' "$scratch/log" || fail "the server complained"
  grep -o 'luanti: .*' "$scratch/log"
}

# Usage: check_rock LUA_EXE WINE_PREFIX LUA_INCDIR
# LuaRocks runs on Linux here, so it is given the rockspec's settings for Windows as those for Unix.
check_rock() {
  mv "$game" "$scratch/rock"
  cd "$scratch/rock"
  tar -xf ./*.tar.gz --strip-components=1
  sed -i 's/\bwindows = /unix = /' ./*.rockspec
  printf 'lib_extension = "dll"\n' >"$scratch/config.lua"
  quietly env LUAROCKS_CONFIG="$scratch/config.lua" luarocks --lua-version=5.4 --tree="$scratch/tree" make ./*.rockspec \
    CC=x86_64-w64-mingw32-gcc CFLAGS=-O0 LUA_INCDIR="$3" LUA_LIBDIR="$(dirname "$1")" LUALIB=lua54.dll
  cd "$checkout"
  use_wine "$2"
  share=$scratch/tree/share/lua/5.4
  printf 'mingw-rock: '
  LUA_PATH="$share/?.lua;$share/?/init.lua" LUA_CPATH="$scratch/tree/lib/lua/5.4/?.dll" wine "$1" spec/host/simulate.lua
}

"check_$host" "$@"
