#!/bin/sh
# Usage: need-conda.sh FOLDER PROGRAM PACKAGE...
# Installs packages from conda-forge into FOLDER, unless it already has bin/PROGRAM.
set -eu

prefix=$1 program=$2
shift 2
[ ! -x "$prefix/bin/$program" ] || exit 0
command -v micromamba >/dev/null || {
  echo "micromamba is not on PATH; it installs $* from conda-forge" >&2
  exit 1
}
rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
