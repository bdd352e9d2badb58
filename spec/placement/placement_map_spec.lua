local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"
local space = require "spec.support.space"

local BYTES = { no_ground = 1, collision = 2, slope = 3, step = 4 }
local SEEDS = 60

-- Asks can_place about every cell, and adds each byte to `counts`. `grid` has a corner, as a place, and its sizes.
local function check_map(paired, grid, building, counts)
  local fields = { position = paired:point(grid.corner) }
  for field, value in pairs(building) do
    fields[field] = value
  end
  fields.columns, fields.rows, fields.cell_size = grid.columns, grid.rows, grid.cell_size
  local bytes = paired.world:placement_map(fields)
  assert.equal(grid.columns * grid.rows, #bytes)
  fields.columns, fields.rows, fields.cell_size = nil, nil, nil
  for row = 1, grid.rows do
    for column = 1, grid.columns do
      local x, y = grid.corner[1] + (column - 0.5) * grid.cell_size, grid.corner[2] + (row - 0.5) * grid.cell_size
      fields.position = paired:point { x, y, grid.corner[3] }
      local _, report = paired.world:can_place(fields)
      local byte = bytes:byte((row - 1) * grid.columns + column)
      if byte ~= (BYTES[report.reason] or 0) then
        error(("byte %d at %d, %d: %s"):format(byte, column, row, PairedWorld.describe { grid, building, report }))
      end
      counts[byte] = (counts[byte] or 0) + 1
    end
  end
end

-- Terraces of whole heights put many sites exactly at their limits.
local function add_terrain(paired, random, corner, unit)
  local heights, is_terraced, roughness = {}, random:chance(0.5), random:pick { 0.02, 0.1, 0.4 }
  for row = 1, 15 do
    heights[row] = {}
    for column = 1, 17 do
      local terrace = math.floor(column / 5) + (random:chance(roughness / 4) and 1 or 0)
      heights[row][column] = unit
        * (is_terraced and terrace or math.sin(column / 3 + row / 4) + random:real(0, roughness))
    end
  end
  paired:add { kind = "terrain", heights = heights, cell_size = unit, position = corner, heading = 0, layer = "ground" }
end

local function add_clutter(paired, random, corner, unit)
  local function place()
    local function along()
      return random:pick { math.floor(random:real(0, 30)) / 2, random:real(0, 15) }
    end
    return space.add(corner, space.scale({ along(), along(), math.floor(random:real(-1, 5)) }, unit))
  end
  for _ = 1, random:pick { 0, 3, 6 } do
    local record = random:pick {
      { kind = "box", size = { unit, 2 * unit, random:pick { 0, unit } } },
      { kind = "box", size = { 3 * unit, unit, unit }, layer = "ground" },
      { kind = "circle", radius = unit / 2, height = 2 * unit },
      { kind = "sphere", radius = unit },
      { kind = "wall", points = { 0, 0, 3 * unit, 0 }, height = unit, layer = random:pick { "wall", "ground" } },
      { kind = "tiles", cells = { "#.#", "..#" }, cell_size = unit, height = unit },
    }
    record.position, record.heading = place(), record.kind ~= "tiles" and random:pick { 0, 0, 30 } or 0
    paired:add(record)
    paired.world:add_agent { position = paired:point(place()), radius = random:pick { 0, unit / 2 }, layer = "unit" }
  end
end

local function random_building(random, unit)
  local function side()
    return unit * random:pick { 1, 2, 3, 4, 0.5, random:real(0.1, 4) }
  end
  return {
    radius = random:maybe(0.15, side() / 2),
    size = { side(), side(), random:pick { 0, unit } },
    heading = random:pick { 0, 0, 90, 180, random:real(0, 360) },
    margin = random:maybe(0.2, side() / 4),
    max_slope = random:maybe(0.6, random:pick { 0, 45, random:real(10, 60) }),
    max_step = random:maybe(0.8, unit * random:pick { 0, 0.5, 1, random:real(0.1, 1.5) }),
    max_rise = random:maybe(0.3, 2 * unit),
    agents = random:maybe(0.5, "unit"),
    method = random:maybe(0.1, "probes"),
  }
end

describe("placement_map", function()
  it("gives a byte for each cell, row by row", function()
    local world = ground_fixtures.field(function(x, y)
      return y < 4 and 0 or x < 4 and 2 * x or x / 2
    end)
    world:add_box { position = { 5, 1 }, size = { 1, 1 } }
    local fields = { position = { -4, 0 }, columns = 3, rows = 2, cell_size = 4, size = { 3, 2 } }
    fields.max_slope, fields.max_step = 40, 1
    assert.equal("\1\0\2\1\3\4", world:placement_map(fields))
  end)

  it("equals can_place on terrain with things on it, turned or not", function()
    local counts = {}
    for seed = 1, SEEDS do
      local random, paired = Random.new(seed), PairedWorld.new(space.AXES[seed % #space.AXES + 1])
      local unit = random:pick { 1, 1, 0.1, 1.2, 90 }
      local corner = space.scale(random:pick { { 0, 0, 0 }, { -7, -5, -1 }, { 100003, -70001, 500 } }, unit)
      add_terrain(paired, random, corner, unit)
      if random:chance(0.2) then
        add_terrain(paired, random, space.add(corner, { random:pick { 12, 16 } * unit, 0, 0 }), unit)
      end
      add_clutter(paired, random, corner, unit)
      for _ = 1, 3 do
        local building, shift =
          random_building(random, unit), random:pick { 0, -1, -0.5, 1e-11, 1e-9, random:real(-2, 2) }
        building.size = not building.radius and building.size or nil
        local grid = random:pick { { 18, 15, 1 }, { 18, 15, 1 }, { 70, 3, 0.25 }, { 9, 8, 2 }, { 16, 16, 0.7 } }
        check_map(paired, {
          corner = space.add(corner, { shift * unit, random:pick { 0, shift, 3 } * unit, 0 }),
          columns = grid[1],
          rows = grid[2],
          cell_size = grid[3] * unit,
        }, ground_fixtures.fields_of(paired, building), counts)
      end
    end
    for byte = 0, 4 do
      assert.is_true(counts[byte] > 1000)
    end
  end)

  it("equals can_place in flat worlds", function()
    local counts = {}
    for seed = 1, SEEDS / 3 do
      local scene = RandomScene.new(({ "flat", "whole", "whole_far", "fractional" })[seed % 4 + 1], seed)
      local building = { size = scene:box_size(), heading = scene:heading(), blocked_by = scene:filter().blocked_by }
      local grid = { corner = space.add(scene:place(), { -4.5, -4, 0 }), columns = 12, rows = 12, cell_size = 1 }
      check_map(scene.paired, grid, ground_fixtures.fields_of(scene.paired, building), counts)
    end
    assert.is_true(counts[0] > 200 and counts[2] > 200)
  end)

  it("equals can_place on a mesh", function()
    local paired, counts = PairedWorld.new "y-up", {}
    paired:add(ground_fixtures.holed_mesh(Random.new(1)))
    local grid = { corner = { -7, -7, 3 }, columns = 14, rows = 14, cell_size = 1 }
    check_map(paired, grid, { radius = 0.4, max_slope = 50, max_rise = 0.8 }, counts)
    assert.is_true(counts[0] > 5 and counts[1] > 5 and counts[3] > 5)
  end)

  it("asks the game's raycast", function()
    local function raycast(origin)
      return origin.x < 2 and origin.z or nil
    end
    local world = perception.world { axes = "z-up", raycast = raycast }
    assert.equal("\0\0\1", world:placement_map { columns = 3, rows = 1, radius = 0.4 })
  end)

  it("refuses a grid past the limits", function()
    for message, grid in pairs {
      ["'columns'"] = { columns = 1000001, rows = 1 },
      ["'rows'"] = { columns = 1, rows = 0 },
      ["'cell_size'"] = { columns = 1, rows = 1, cell_size = 0 },
      ["cells"] = { columns = 10000, rows = 10000 },
    } do
      grid.radius = 1
      expect.error_with({ "placement_map", message }, function()
        perception.world():placement_map(grid)
      end)
    end
  end)
end)
