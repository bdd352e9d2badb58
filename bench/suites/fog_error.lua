-- On what share of a lone unit's cells in range approximate fog differs from exact fog, on real terrain.
local new_random = require "bench.lib.random"
local perception = require "perception"
local real_data = require "bench.lib.real_data"

local SCOUTS, EYE_HEIGHT, MOST_PERCENT = 1000, 20, 7
local RANGES, HEIGHTS = { 10, 13, 20 }, { 10, 0 } -- in cells, and in metres

local function percent_different(land, range, height)
  local world, random, size = perception.world { axes = "z-up" }, new_random(), land.cell_size
  local cells = math.min(#land.heights, #land.heights[1]) - 1
  world:add_terrain { heights = land.heights, cell_size = size }
  local scout = world:add_agent { eye_height = EYE_HEIGHT, vision = { range = range * size } }
  local exact = world:fog { columns = cells, rows = cells, cell_size = size, height = height }
  local approximate =
    world:fog { columns = cells, rows = cells, cell_size = size, height = height, method = "approximate" }
  local in_range, different = 0, 0
  for _ = 1, SCOUTS do
    local x, y = random(range + 2, cells - range - 2), random(range + 2, cells - range - 2)
    scout.position = world:ground_at({ x * size, y * size }).point
    exact:update()
    approximate:update()
    for row = math.floor(y) - range, math.floor(y) + range + 1 do
      for column = math.floor(x) - range, math.floor(x) + range + 1 do
        if (column - 0.5 - x) ^ 2 + (row - 0.5 - y) ^ 2 <= range ^ 2 then
          local is_same = (exact:get(column, row) == "visible") == (approximate:get(column, row) == "visible")
          in_range, different = in_range + 1, different + (is_same and 0 or 1)
        end
      end
    end
  end
  return 100 * different / in_range
end

---@type bench.Suite
return {
  limits = function()
    local path, rows = real_data "jacksboro.lua", {}
    local land = path and dofile(path)
    for _, height in ipairs(land and HEIGHTS or {}) do
      for _, range in ipairs(RANGES) do
        local name = ("percent of cells that differ, range %d, height %d"):format(range, height)
        local at_most = height > 0 and MOST_PERCENT or nil
        rows[#rows + 1] = { ours = name, value = percent_different(land, range, height), at_most = at_most }
      end
    end
    return rows
  end,
}
