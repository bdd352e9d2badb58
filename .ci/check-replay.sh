#!/bin/sh
# Usage: check-replay.sh LUA_PROGRAM FOLDER
# Writes a replay into FOLDER, and has headless Chromium work its controls. Leaves a screenshot of the demo's there too.
set -eu

command -v chromium >/dev/null || {
  echo "chromium is not on PATH. On Debian: apt-get install chromium" >&2
  exit 1
}
lua=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

quietly() {
  "$@" 2>"$scratch/log" || {
    cat "$scratch/log" >&2
    exit 1
  }
}

browse() {
  # Chromium's sandbox cannot start as root.
  [ "$(id -u)" -ne 0 ] || set -- --no-sandbox "$@"
  quietly timeout 60 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$(mktemp -d "$scratch/profile.XXXXXX")" "$@"
}

quietly "$lua" tools/command.lua run spec/cli/replay_scene.lua --html "$folder/driven.html" >/dev/null
{ echo '<script>' && cat spec/cli/replay_driver.js && echo '</script>'; } >>"$folder/driven.html"
browse --dump-dom "file://$folder/driven.html" >"$folder/dom.html"
verdict=$(sed -n 's/.*<body data-verdict="\([^"]*\)".*/\1/p' "$folder/dom.html")
[ "$verdict" = passed ] || {
  echo "The replay failed in Chromium: ${verdict:-the checks did not run}" >&2
  exit 1
}

rm -f "$folder/demo.png"
quietly "$lua" tools/command.lua run examples/stealth/scene.lua --html "$folder/demo.html" >/dev/null
browse --window-size=1400,800 --screenshot="$folder/demo.png" "file://$folder/demo.html#t=9&agent=Ada" >/dev/null
[ -s "$folder/demo.png" ] || {
  echo "Chromium took no screenshot" >&2
  exit 1
}
echo "The replay works in Chromium; see $folder/demo.png"
