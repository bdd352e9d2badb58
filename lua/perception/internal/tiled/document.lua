-- Reads one of Tiled's files, telling XML, JSON and Lua apart by how they start.
local core = require "perception.core"
local dependency = require "perception.internal.tiled.dependency"
local parse_xml = require "perception.internal.tiled.xml"
local source = require "perception.internal.files.source"

---dkjson is slow to parse a layer's million numbers. So a long list is put in quotes, and is read later as CSV.
---@param key string
---@param numbers string
---@return string?
local function quote_tiles(key, numbers)
  return #numbers > 200 and numbers:find "%d" and key .. '"' .. numbers .. '"' or nil
end

---A null becomes false. As nil, it would be taken for a field that was left out, or for the end of a list.
---@param text string
---@return table
local function parse_json(text)
  text = text:gsub('("data"%s*:%s*)%[([%d,%s]*)%]', quote_tiles)
  local ok, result, position, message = pcall(dependency("dkjson").decode, text, 1, false)
  if not ok or message then
    local line = ok and source.line_at(text, position) or 1
    source.refuse("%d: the JSON is broken (%s); export it again from Tiled", line, message or "it is nested too deeply")
  end
  return result
end

---An export is one `return` of plain data. Escaping "(" changes nothing within quotes, and outside them leaves no way
---to write a function or call a string's methods. So the chunk cannot loop, and needs no time limit.
---@param text string
---@return table
local function parse_lua(text)
  local data = text:gsub("%(", "\\040")
  local chunk, message = core.private.compile(data, "=", {})
  local ok, result = false, message
  if chunk then
    ok, result = pcall(chunk)
  end
  if not ok or type(result) ~= "table" then
    local line, reason = tostring(result):match "^:(%d+): (.*)"
    local format = "%s: this is not the plain table that Tiled exports (%s); export it again"
    source.refuse(format, line or 1, reason or tostring(result))
  end
  return result --[[@as table]]
end

---@param text string
---@return boolean
local function starts_with_return(text)
  local position = 1
  while text:find("^%s*%-%-", position) and not text:find("^%s*%-%-%[=*%[", position) do
    position = text:match("^%s*[^\n]*()", position)
  end
  return text:find("^%s*return%s*{", position) ~= nil
end

---@param path string
---@param read? perception.Read
---@return table
return function(path, read)
  local bytes = source.bytes(path, read)
  if bytes:find "^\31\139" then
    source.refuse("the whole file is compressed with gzip; unpack it first")
  end
  local text = source.text(bytes)
  local parse = text:find "^%s*<" and parse_xml
    or text:find "^%s*{" and parse_json
    or starts_with_return(text) and parse_lua
    or source.refuse("this is not a file of Tiled's; save it as TMX, or export it as JSON or Lua")
  return parse(text)
end
