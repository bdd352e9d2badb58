-- Groups, and the memory of dropped levels, on LuaJIT. bench/love runs this suite inside LÖVE.
local moving = require "bench.lib.moving"
local nearest = require "bench.lib.nearest"

local BUFFER = "group:set_poses from the buffer"
local LEVELS, MOST_MEGABYTES, MOST_RISE = 200, 100, 1.25

local function through_buffer(world, agents, units)
  local group = world:group(agents)
  local buffer = require("ffi").cast("double *", group:pointer())
  local function write()
    local x, y, heading = units.x, units.y, units.heading
    for unit = 1, #x do
      local at = 4 * unit - 4
      buffer[at], buffer[at + 1], buffer[at + 2], buffer[at + 3] = x[unit], y[unit], 0, heading[unit]
    end
  end
  return write, function()
    group:set_poses()
  end
end

-- A process has one peak, so each case has a process of its own.
local function add_churn_rows(rows, kind, ending)
  local process = assert(io.popen(("luajit bench/lib/level_churn.lua %d %s %s"):format(LEVELS, kind, ending)))
  local early, peak = process:read("*n", "*n")
  process:close()
  assert(peak, "bench/lib/level_churn.lua failed")
  local case = ("%d levels of %s, %s in turn"):format(LEVELS, kind, ending)
  rows[#rows + 1] = { ours = case .. ": MB at the peak", value = peak, at_most = MOST_MEGABYTES }
  rows[#rows + 1] = { ours = case .. ": over the first quarter's peak", value = peak / early, at_most = MOST_RISE }
end

---@type bench.Suite
return {
  contests = function()
    assert(require("jit").status(), "the game's writes need LuaJIT's compiler, which is off")
    local sides =
      { moving.table_side(false, true), moving.table_side(true, true), moving.side(BUFFER, through_buffer, true) }
    local ratios =
      { { ours = BUFFER, peer = moving.WORLD, at_least = 4, aim = 6 }, { ours = moving.GROUP, peer = moving.WORLD } }
    return {
      moving.contest("moving 10,000 agents on LuaJIT, the game's writes included", sides, ratios),
      nearest "nearest targets of 10,000 agents on LuaJIT",
    }
  end,
  limits = function()
    local rows = {}
    for _, kind in ipairs { "terrain", "boxes" } do
      add_churn_rows(rows, kind, "closed")
      add_churn_rows(rows, kind, "dropped")
    end
    return rows
  end,
}
