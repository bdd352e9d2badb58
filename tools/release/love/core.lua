-- Finds and opens perception's C library for a LOVE game, wherever the game was started from and however it is packed.
local filesystem = require "love.filesystem"
local system = require("jit").os

local EXTENSIONS = { Windows = ".dll", OSX = ".dylib" }
local LIBRARY = "perception" .. (EXTENSIONS[system] or ".so")
local problems = {}

---Uses LOVE's own loader, which unlike LuaJIT's takes any letters in a folder's name on Windows. It derives the name
---of the entry point, luaopen_perception_core, from the name that is required.
---@param path string in love.filesystem
---@return table? core
local function open_in_game(path)
  local game_path = filesystem.getCRequirePath()
  filesystem.setCRequirePath(path)
  local ok, core = pcall(require, "perception_core")
  filesystem.setCRequirePath(game_path)
  package.loaded.perception_core = nil
  return ok and core or nil
end

---@param path string as the system takes it
---@return table? core
local function open_on_disk(path)
  local open, problem = package.loadlib(path, "luaopen_perception_core")
  problems[#problems + 1] = problem
  return open and open()
end

---No system loads a library from inside a .love file or a fused game, so this opens a copy in the save folder.
---@return table? core
local function open_copy()
  local bytes = assert(filesystem.read(LIBRARY))
  -- Each version gets a name of its own, since a game that is still running may be using an older copy.
  local checksum = 0
  for i = 1, #bytes do
    checksum = (checksum * 31 + bytes:byte(i)) % 2147483647
  end
  local copy = ("%08x-%s"):format(checksum, LIBRARY)
  if filesystem.read(copy) ~= bytes then
    local written, problem = filesystem.write(copy, bytes)
    if not written then
      problems[#problems + 1] = problem
      return nil
    end
  end
  return open_in_game(copy) or open_on_disk(filesystem.getSaveDirectory() .. "/" .. copy)
end

local core = filesystem.getInfo(LIBRARY, "file") and (open_in_game(LIBRARY) or open_copy())
  or open_on_disk(filesystem.getSourceBaseDirectory() .. "/" .. LIBRARY)
  or open_on_disk(LIBRARY) -- where the system looks: on Windows, beside the program
if not core then
  local message = "perception cannot load %s. Unpack the archive for this system (%s) beside main.lua.\n%s"
  error(message:format(LIBRARY, system, table.concat(problems, "\n")), 0)
end
return core
