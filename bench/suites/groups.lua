-- What groups save on Lua 5.4.
local moving = require "bench.lib.moving"
local nearest = require "bench.lib.nearest"

---@type bench.Suite
return {
  contests = function()
    local sides = { moving.table_side(false, false), moving.table_side(true, false) }
    local ratio = { ours = moving.GROUP, peer = moving.WORLD, at_least = 1.3 }
    return {
      moving.contest("moving 10,000 agents, the call alone", sides, { ratio }),
      nearest "nearest targets of 10,000 agents",
    }
  end,
}
