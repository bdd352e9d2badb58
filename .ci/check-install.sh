#!/bin/sh
# Installs the module into an empty tree in each way that a user can, and runs an example against it from elsewhere.
# The rock must also give the pinned hash.
set -eu

# shellcheck source=.ci/common.sh
. "$(dirname "$0")/common.sh"

# A repository of the working tree as it stands, so that uncommitted changes are checked too.
checkout=$scratch/perception
mkdir "$checkout" "$scratch/game"
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$checkout"
cd "$checkout"
git init --quiet --initial-branch=main
git add --all
git -c user.name=check -c user.email=check@invalid -c commit.gpgsign=false commit --quiet --message=check
cp -R examples/first_sight.lua examples/stealth "$scratch/game"

# Usage: run_script TREE LUA_PROGRAM LUA_VERSION SCRIPT
run_script() {
  share=$scratch/$1/share/lua/$3
  env -i PATH="$PATH" LUA_PATH="$share/?.lua;$share/?/init.lua" LUA_CPATH="$scratch/$1/lib/lua/$3/?.so" "$2" "$4"
}

# Usage: run_example TREE LUA_PROGRAM LUA_VERSION
run_example() {
  printed=$(cd "$scratch/game" && run_script "$@" first_sight.lua)
  [ "$printed" = "spotted player" ] || {
    echo "$1: the example printed '$printed', not 'spotted player'" >&2
    exit 1
  }
  (cd "$scratch/game" && quietly env -i PATH="$PATH" "$scratch/$1/bin/perception" check stealth/scene.lua)
  echo "$1: the example runs on $2, and the command runs"
}

# To save time, nothing is optimized, AVX2 is left out, and `make install` reuses the objects of `luarocks make`.
quick='-O0 -DPERCEPTION_NO_AVX2'
quietly luarocks --lua-version=5.4 --tree="$scratch/luarocks-make" make CFLAGS="$quick"
run_example luarocks-make lua5.4 5.4

quietly make install PREFIX="$scratch/make-install" OUT=build/luarocks CC=gcc CFLAGS="$quick"
run_example make-install lua5.4 5.4

quietly make rock
(cd "$scratch" &&
  quietly luarocks --lua-version=5.4 --tree="$scratch/source-rock" install "$checkout"/build/*.src.rock CFLAGS="$quick")
run_example source-rock lua5.4 5.4
printf 'source-rock: '
run_script source-rock lua5.4 5.4 spec/host/simulate.lua

rockspec=$(basename rockspec/*.rockspec)
sed "s|^source = .*|source = { url = \"git+file://$checkout\" }|" "rockspec/$rockspec" >"$scratch/$rockspec"
(cd "$scratch" && quietly luarocks --lua-version=5.1 --tree="$scratch/git-url" install "$rockspec" CFLAGS="$quick")
run_example git-url lua5.1 5.1
run_example git-url luajit 5.1

[ -z "$(git status --porcelain)" ] || {
  echo "Installing left files in the checkout:" >&2
  git status --short >&2
  exit 1
}
