-- Where on the hills a building may stand: one placement map, against can_place at each cell.
local ground = require "bench.lib.ground"
local harness = require "perception.bench.harness"

local CELLS, STEPS = ground.CELLS, 2
local MAP, EACH = "placement_map", "can_place for each cell"
local BYTES = { no_ground = 1, collision = 2, slope = 3, step = 4 }

-- Its limits refuse about half of the sites.
local function building(side)
  return { size = { side, side, side }, max_slope = 30, max_step = 0.4 * side }
end

local function map_side(world, side)
  local fields, bytes = building(side), ""
  fields.columns, fields.rows = CELLS, CELLS
  local function step()
    local start = harness.now()
    bytes = world:placement_map(fields)
    return harness.now() - start
  end
  local function answers()
    local list = {}
    for index = 1, #bytes do
      list[index] = bytes:byte(index)
    end
    return list
  end
  local function start()
    return step, answers
  end
  return { name = MAP, exact = true, start = start }
end

local function each_side(world, side)
  local fields, position, list = building(side), { 0, 0, 0 }, {}
  fields.position = position
  local function step()
    local start = harness.now()
    for index = 0, CELLS * CELLS - 1 do
      position[1], position[2] = index % CELLS + 0.5, math.floor(index / CELLS) + 0.5
      local _, report = world:can_place(fields)
      list[index + 1] = BYTES[report.reason] or 0
    end
    return harness.now() - start
  end
  local function start()
    return step, function()
      return list
    end
  end
  return { name = EACH, exact = true, start = start }
end

local function contest(world, side)
  -- A TREE that has no placement_map still times the other side.
  local has_map = world.placement_map ~= nil
  return {
    work = ("placement map, %d x %d footprint"):format(side, side),
    title = ("%d x %d unturned sites of %d x %d cells on hills"):format(CELLS, CELLS, side, side),
    unit = "microseconds a map",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    peerless = true,
    sides = { each_side(world, side), has_map and map_side(world, side) or nil },
    ratios = { has_map and { ours = MAP, peer = EACH, at_least = 100 } or nil },
  }
end

---@type bench.Suite
return {
  contests = function()
    local world = ground.hills().world
    return { contest(world, 4), contest(world, 2) }
  end,
}
