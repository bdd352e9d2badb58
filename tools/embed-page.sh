#!/bin/sh
# Usage: embed-page.sh FOLDER
# Prints a C file that holds the replay page's HTML, with its style and scripts in place. So the page goes wherever the
# module does, and needs no file at run time. The scripts are modules, which are joined into one with main.js last.
set -eu
LC_ALL=C
export LC_ALL

awk -v folder="$1" -v scripts="$(cd "$1" && echo *.js)" '
  function emit(line,    at, character, escaped) {
    sub(/\r$/, "", line)
    for (at = 1; at <= length(line); at++) {
      character = substr(line, at, 1)
      escaped = escaped (index("\\\"?", character) ? "\\" : "") character
    }
    print "        \"" escaped "\\n\","
  }
  function emit_file(name,    line, in_import) {
    while ((getline line < (folder "/" name)) > 0) {
      in_import = in_import || line ~ /^import /
      sub(/^export /, "", line)
      if (!in_import) emit(line)
      if (line ~ /;\r?$/) in_import = 0
    }
  }
  BEGIN {
    print "/* tools/embed-page.sh generates this from src/page. */\n#include \"bind/recording.h\"\n"
    print "const char *const *pc_page_lines(void) {\n    static const char *const lines[] = {"
  }
  /<!-- style -->/ { emit("<style>"); emit_file("style.css"); emit("</style>"); next }
  /<!-- script -->/ {
    emit("<script type=\"module\">")
    count = split(scripts, names, " ")
    for (i = 1; i <= count; i++) if (names[i] != "main.js") emit_file(names[i])
    emit_file("main.js")
    emit("</script>")
    next
  }
  { emit($0) }
  END { print "        NULL};\n    return lines;\n}" }
' "$1/page.html"
