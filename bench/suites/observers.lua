-- A stealth game's update: many guards, few players.
local crowd = require "bench.lib.crowd"
local native_crowd = require "bench.lib.native_crowd"

local GUARDS = { title = "10,000 observers and 16 targets", sizes = { 10000, 16 }, mutual = false }
local CELL_SIZES, AIM = { 0, 512 }, 2.5

---@param level bench.Level
---@return bench.Contest
return function(level)
  return native_crowd.contest(crowd.new(level, GUARDS), CELL_SIZES, AIM, true)
end
