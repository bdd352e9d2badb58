-- Reads a scene file, and remembers the line of each thing in it so that later mistakes can name one.
local designer_file = require "perception.internal.designer_file"
local fields = require "perception.internal.fields"
local source = require "perception.internal.files.source"

local scene_file = {}

---@alias perception.Entry { kind: string, list: string, line: integer, arguments: any[] }

---@class perception.SceneFile
---@field path string
---@field text string
---@field content any what the file returned
---@field entries table<any, perception.Entry> by the value that stands for each in the file's lists
local SceneFile = {}
SceneFile.__index = SceneFile

local LIST_OF = { agent = "agents", light = "lights", at = "actions" }
for kind in ("wall polygon box circle sphere tiles mesh terrain tiled"):gmatch "%a+" do
  LIST_OF[kind] = "obstacles"
end
local EXAMPLES =
  { obstacles = "wall { ... }", agents = "agent { ... }", lights = "light { ... }", actions = "at(seconds, function)" }

local SCENE = {
  version = fields.between("1, the only version that this command reads", 1, 1),
  duration = fields.between("a number of seconds from 0 to 86400", 0, 86400),
  rate = fields.between("a number of updates a second from 1 to 1000", 1, 1000),
  title = fields.string,
  axes = fields.string,
  side_view = fields.boolean,
  rules = fields.string,
  obstacles = fields.table,
  agents = fields.table,
  lights = fields.table,
  ambient = fields.ambient,
  actions = fields.table,
}

---The line that called a constructor. A tail call leaves no frame, so the search goes on up the stack.
---@return integer
local function calling_line()
  for level = 3, 20 do
    local frame = debug.getinfo(level, "Sl")
    if frame and frame.currentline > 0 then
      return frame.currentline
    end
  end
  return 1
end

---@param path string
---@return string
local function text_of(path)
  local bytes = source.attempt(path, source.bytes, path) or ""
  return (bytes:gsub("\r\n?", "\n"))
end

---Runs a file. The third result says whether it is a scene, as opposed to a rule file.
---@param path string
---@param print_function function
---@return perception.SceneFile?, string?, boolean
function scene_file.read(path, print_function)
  local entries = {}
  local globals = { print = print_function }
  for kind, list in pairs(LIST_OF) do
    globals[kind] = function(...)
      local token = {}
      entries[token] = { kind = kind, list = list, line = calling_line(), arguments = { ... } }
      return token
    end
  end

  local content, message = designer_file.run(path, { globals = globals })
  local is_scene = next(entries) ~= nil
    or type(content) == "table" and (type(content.version) == "number" or type(content.duration) == "number")
  if not content then
    return nil, message, is_scene
  end
  return setmetatable({ path = path, text = text_of(path), content = content, entries = entries }, SceneFile),
    nil,
    is_scene
end

---The line that sets the field which a message quotes, within the entry or else anywhere in the file.
---@param message string
---@param entry? perception.Entry
---@return integer
function SceneFile:line_of(message, entry)
  local first, start = entry and entry.line or 1, 1
  for _ = 2, first do
    start = (self.text:find("\n", start, true) or #self.text) + 1
  end
  local region = entry and (self.text:match("^[^{\n]*%b{}", start) or "") or self.text
  local found
  for name in message:gsub("unknown axes", "'axes'"):gmatch "'([%a_][%w_]*)" do
    found = region:find("%f[%w_]" .. name .. "%s*=[^=]", found) or found
  end
  found = found or not entry and select(2, region:find ".*\nreturn") or 0
  return first + select(2, region:sub(1, found):gsub("\n", "")) + (region:sub(found, found) == "\n" and 1 or 0)
end

---Calls `work`, and raises its error as "file:line: message".
---@param entry perception.Entry?
---@param work function
---@param ... any
---@return any
function SceneFile:attempt(entry, work, ...)
  local ok, result = pcall(work, ...)
  if not ok then
    local message = fields.without_position(result)
    fields.fail("%s:%d: %s", self.path, self:line_of(message, entry), message)
  end
  return result
end

function SceneFile:check()
  self:attempt(nil, fields.check, "the scene", self.content, SCENE, { "version", "duration" })
end

---@param list "obstacles"|"agents"|"lights"|"actions"
---@return perception.Entry[]
function SceneFile:list(list)
  return self:attempt(nil, function()
    local given, found = self.content[list] or {}, {}
    for key, item in pairs(given) do
      local entry = self.entries[item]
      if type(key) ~= "number" or key > #given or not entry or entry.list ~= list then
        fields.fail("item %s of '%s' must be a list item such as %s", fields.describe(key), list, EXAMPLES[list])
      end
    end
    for index = 1, #given do
      found[#found + 1] = self.entries[given[index]]
    end
    return found
  end)
end

return scene_file
