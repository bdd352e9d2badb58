#!/bin/sh
# Usage: check-love.sh FOLDER
# Runs spec/love in LÖVE on a copy of the game, whose rule file it edits, and leaves FOLDER/screenshot.png.
set -eu

folder=$1
rm -rf "$folder/game"
mkdir -p "$folder/game"
cp examples/love/*.lua "$folder/game"
mv "$folder/game/main.lua" "$folder/game/game_main.lua"
cp spec/love/*.lua "$folder/game"
folder=$(cd "$folder" && pwd)

SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 XDG_DATA_HOME="$folder" \
  xvfb-run --auto-servernum --server-args='-screen 0 800x600x24' timeout 120 love "$folder/game" "$folder/screenshot.png"
