-- What awareness adds to an update of two armies.
local crowd = require "bench.lib.crowd"

---@param level bench.Level
---@return bench.Contest
return function(level)
  return crowd.contest(level, {
    title = "2,000 agents in two teams, with and without awareness",
    sizes = { 1000, 1000 },
    mutual = true,
    cell_sizes = {},
    aware = true,
  })
end
