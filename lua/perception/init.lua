-- What a game's characters perceive: vision cones, lines of sight and who sees whom.
local core = require "perception.core"

---@class perception
local perception = {}
core.private.copy_public(core, perception)

---Runs a designer's rule file.
---@param path string
---@param options? { read?: fun(path: string): string?, string? } `read` gives a file's text, or nil and a message
---@return table<string, any>? profiles by name, or nil on a mistake
---@return any reload a function that runs the file again and returns true, or nil and a message; else the message
function perception.load_rules(path, options)
  local misuse = require("perception.internal.files.misuse").find(path, options)
  if misuse then
    error("load_rules: " .. misuse, 2)
  end
  return require("perception.internal.rules").load(path, options and options.read)
end

return perception
