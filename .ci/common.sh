# shellcheck shell=sh
# What the check scripts share. It makes the folder $scratch, which is removed on exit.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Shows a command's output only if it fails. The output stays in $scratch/log.
quietly() {
  "$@" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"
}

# Usage: use_wine PREFIX. Without the overrides, a new prefix offers to download Mono and Gecko.
use_wine() {
  export WINEPREFIX="$1" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  unset DISPLAY
  trap 'wineserver --wait; rm -rf "$scratch"' EXIT
}
