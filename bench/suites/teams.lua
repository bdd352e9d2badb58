-- A strategy game's update: two armies, mixed together, each looking for the other.
local crowd = require "bench.lib.crowd"
local native_crowd = require "bench.lib.native_crowd"

local CELL_SIZES, AIM = { 128, 256, 512 }, 1.5

---@param level bench.Level
---@return bench.Contest
return function(level)
  return native_crowd.contest(crowd.new(level, crowd.TWO_TEAMS), CELL_SIZES, AIM)
end
