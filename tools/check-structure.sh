#!/bin/sh
# Usage: check-structure.sh OBJECT...
# Checks that dependencies run one way, and that the compiled objects hold no mutable global.
# It also checks that bind uses the core only through its API, and that the core's files form no cycle.
set -eu

# Each may use only those before it.
c_layers="base simd shape scene view placement agent light sight hearing awareness fog world save record api bind"
# The same for the folders of lua/perception/internal. Files outside them may use any, but no cycle is allowed.
lua_layers="files tiled love cli"

status=0
complain() {
  [ -n "$2" ] || return 0
  printf '%s:\n%s\n' "$1" "$2" >&2
  status=1
}

# Each prints lines of "user used".
c_uses() {
  grep -rHE '^#(include|define KERNELS) "' src | sed -E 's|^src/([^:]*):.*"(.*)".*|\1 \2|'
}
lua_uses() {
  grep -rHoE 'require[ (]*"perception[a-z_.]*"' lua | sed -E 's|^lua/||; s|(/init)?\.lua:[^"]*"| |; s|"$||; s|\.|/|g'
}

# Usage: core_symbol_uses OBJECT... An object uses each one that defines a symbol that it needs.
core_symbol_uses() {
  nm --print-file-name --extern-only --portability "$@" | awk '
    { file = $1; sub(/^.*\/obj\//, "", file); sub(/\.o:$/, ".c", file) }
    file ~ /^bind\// { next }
    $3 == "U" { users[++count] = file; symbols[count] = $2; next }
    { defined_in[$2] = file }
    END { for (i = 1; i <= count; i++) if (symbols[i] in defined_in) print users[i], defined_in[symbols[i]] }' | sort -u
}

# Usage: upward PREFIX LAYERS. Prints the uses of a later layer, and of or by a folder that is not listed.
upward() {
  awk -v prefix="$1" -v layers="$2" '
    function folder(path) {
      if (substr(path, 1, length(prefix)) != prefix) return ""
      return split(substr(path, length(prefix) + 1), parts, "/") > 1 ? parts[1] : ""
    }
    BEGIN { for (count = split(layers, names, " "); count > 0; count--) rank[names[count]] = count }
    { user = folder($1); used = folder($2) }
    user != "" && used != "" && (!(user in rank) || !(used in rank) || rank[used] > rank[user])'
}

cycles() {
  { tsort >/dev/null || true; } 2>&1
}

complain "C that uses a later folder" "$(c_uses | upward "" "$c_layers")"
complain "C that includes itself" "$(c_uses | cycles)"
complain "Lua that uses a later folder" "$(lua_uses | upward perception/internal/ "$lua_layers")"
complain "Lua that requires itself" "$(lua_uses | cycles)"
complain "Lua's headers outside src/bind" "$(grep -rlE '#include *[<"](lua|lauxlib|lualib)\.h' src | grep -v '^src/bind/' || true)"
complain "Includes of the core from src/bind, other than api/api.h" \
  "$(c_uses | awk '$1 ~ /^bind\// && $2 !~ /^bind\// && $2 != "api/api.h"')"
complain "Files of the core that call each other in a cycle" "$(core_symbol_uses "$@" | cycles)"
# Constants that hold addresses go in .data.rel.ro.
complain "Mutable C globals" "$(objdump --syms "$@" | grep -E ' O (\.t?bss|\.t?data|\*COM\*)' | grep -v '\.data\.rel\.ro' || true)"
[ "$status" != 0 ] || echo "Dependencies run one way."
exit "$status"
