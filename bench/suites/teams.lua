-- A strategy game's update: two armies, mixed together, each looking for the other.
local crowd = require "bench.lib.crowd"

---@param level bench.Level
---@return bench.Contest
return function(level)
  return crowd.contest(level, {
    title = "2,000 agents in two teams",
    sizes = { 1000, 1000 },
    mutual = true,
    cell_sizes = { 128, 256, 512 },
    aim = 1.5,
  })
end
