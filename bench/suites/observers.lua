-- A stealth game's update: many guards, few players.
local crowd = require "bench.lib.crowd"

---@param level bench.Level
---@return bench.Contest
return function(level)
  return crowd.contest(level, {
    title = "10,000 observers and 16 targets",
    sizes = { 10000, 16 },
    mutual = false,
    cell_sizes = { 0, 512 },
    aim = 2.5,
  })
end
