#!/bin/sh
# Usage: same-answers.sh EXPECTED NAME COMMAND...
# Runs spec/host/answers.lua with that command, and compares what it prints with the file EXPECTED, bit for bit.
set -eu

expected=$1 name=$2
shift 2
printed=$(dirname "$expected")/answers-$name.txt

"$@" spec/host/answers.lua >"$printed"
# Windows ends its lines with CR LF.
diff --strip-trailing-cr "$expected" "$printed" >"$printed.diff" || {
  echo "The answers of the $name build differ from $expected:" >&2
  head -n 20 "$printed.diff" >&2
  exit 1
}
echo "$name: the same $(wc -l <"$printed") lines of answers"
