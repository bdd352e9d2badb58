-- Damages a file a little. Most changes keep its syntax, so as to get past the parser.
local NUMBERS = {
  "0",
  "-1",
  "0.5",
  "2",
  "1e-320",
  "1e-10",
  "65536",
  "4294967296",
  "999999999999",
  "1e13",
  "1e999",
  "-1e999",
  "9223372036854775807",
  "-9223372036854775808",
  "0x10",
  "1,5",
  "nan",
  "0/0",
  "",
}
local VALUES =
  { "null", "nil", "true", "false", '""', '"x"', '"7"', '"%s"', "{}", "[]", "{ 1 }", "[1]", "{ {} }", "[{}]", "7" }
local BYTES = { "\0", "\n", "\r", " ", "\255", "\239\187\191", "\\", "%", "#", '"', "<", "{", "}", "[", "-", "/", "&" }

local function matches(text, pattern)
  local found = {}
  for first, after in text:gmatch("()" .. pattern .. "()") do
    found[#found + 1] = { first = first, after = after, text = text:sub(first, after - 1) }
  end
  return found
end

-- Replaces one match of the pattern by one of `choices`, or else by another match.
local function replacing(pattern, choices)
  return function(random, text)
    local found = matches(text, pattern)
    if not found[1] then
      return text
    end
    local match = random:pick(found)
    local replacement = choices and random:pick(choices) or random:pick(found).text
    return text:sub(1, match.first - 1) .. replacement .. text:sub(match.after)
  end
end

local function replace_table(random, text)
  local position = random:whole(1, #text)
  local first, last = text:find(random:pick { "%b{}", "%b[]" }, position)
  return first and text:sub(1, first - 1) .. random:pick(VALUES) .. text:sub(last + 1) or text
end

local function repeat_piece(random, text)
  local first = random:whole(1, #text)
  local last = first + random:whole(0, 20)
  return text:sub(1, last) .. text:sub(first, last):rep(random:pick { 1, 1, 300 }) .. text:sub(last + 1)
end

local function change_byte(random, text)
  local position = random:whole(1, #text)
  return text:sub(1, position - 1) .. string.char(random:whole(0, 255)) .. text:sub(position + random:whole(0, 1))
end

local function cut_short(random, text)
  return text:sub(1, random:whole(0, #text))
end

local CHANGES = {
  replacing("%-?%d[%d.]*", NUMBERS),
  replacing("%-?%d[%d.]*", NUMBERS),
  replacing("%-?%d[%d.]*", VALUES),
  replacing('"[^"]*"', VALUES),
  replacing '"[^"]*"',
  replacing "[%a_]+",
  replacing "<[^<>]*/>",
  replacing "[^\n]*\n",
  replacing("[^\n]*\n", { "" }),
  replacing('[%w_"]+ ?[=:] ?[%w."]+,?', { "" }),
  replacing(".", BYTES),
  replace_table,
  repeat_piece,
  change_byte,
  cut_short,
}

return function(random, text)
  for _ = 1, random:pick { 1, 1, 2, 4 } do
    text = random:pick(CHANGES)(random, text)
  end
  return text
end
