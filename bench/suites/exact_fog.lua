-- Exact fog for 200 moving units among a level's walls and among tiles, beside a call of can_see for each cell.
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"

local UNITS, FRAMES, VISIBLE = 200, 6, 255
local WALL_CELL, WALL_RANGE = 32, 512
local TILES, TILE_RANGE, SOLID_SHARE = 256, 20, 0.08
local FOG, EACH = "fog", "can_see for each cell not yet seen"

---@class bench.FogScene
---@field world table
---@field grid table the fields of its fog
---@field range number
---@field spots number[][] where the units start
---@field is_solid table<integer, true> by cell. Fog has a rule of its own for these, so they are not compared

local function add_units(scene)
  local units, vision = {}, perception.vision { range = scene.range }
  for index = 1, UNITS do
    units[index] = scene.world:add_agent { vision = vision }
  end
  return units
end

local function move_units(scene, units, frame)
  local stride = frame * scene.grid.cell_size / 100
  for index, unit in ipairs(units) do
    unit.position = { scene.spots[index][1] + stride, scene.spots[index][2] + stride / 3 }
  end
end

local function fog_side(scene, units)
  local function start()
    local fog = scene.world:fog(scene.grid)
    local function step(frame)
      move_units(scene, units, frame)
      local started = harness.now()
      fog:update()
      return harness.now() - started
    end
    local function answers()
      local bytes, seen = fog:bytes(), {}
      for cell = 1, #bytes do
        seen[cell] = bytes:byte(cell) == VISIBLE and not scene.is_solid[cell] or nil
      end
      return seen
    end
    return step, answers
  end
  return { name = FOG, exact = true, start = start }
end

local function look_at_cells(scene, unit, seen)
  local grid, centre = scene.grid, { 0, 0 }
  local size, left, bottom = grid.cell_size, grid.position[1], grid.position[2]
  local x, y, reach = (unit.position.x - left) / size, (unit.position.y - bottom) / size, scene.range / size
  for row = math.max(math.floor(y - reach), 0), math.min(math.floor(y + reach), grid.rows - 1) do
    for column = math.max(math.floor(x - reach), 0), math.min(math.floor(x + reach), grid.columns - 1) do
      local cell = row * grid.columns + column + 1
      if not seen[cell] and not scene.is_solid[cell] then
        centre[1], centre[2] = left + (column + 0.5) * size, bottom + (row + 0.5) * size
        seen[cell] = unit:can_see(centre) or nil
      end
    end
  end
end

local function each_side(scene, units)
  local seen
  local function step(frame)
    move_units(scene, units, frame)
    local started = harness.now()
    seen = {}
    for _, unit in ipairs(units) do
      look_at_cells(scene, unit, seen)
    end
    return harness.now() - started
  end
  local function start()
    return step, function()
      return seen
    end
  end
  return { name = EACH, exact = true, start = start }
end

local function contest(among, scene)
  local units = add_units(scene)
  return {
    work = "exact fog among " .. among,
    title = ("%d units of range %d cells among %s"):format(UNITS, scene.range / scene.grid.cell_size, among),
    unit = "microseconds a frame",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = FRAMES,
    check_every = 3,
    peerless = true,
    sides = { each_side(scene, units), fog_side(scene, units) },
    ratios = { { ours = FOG, peer = EACH } },
  }
end

local function among_walls(level)
  local world, random, spots = perception.world(), new_random(), {}
  local low, high = { math.huge, math.huge }, { -math.huge, -math.huge }
  for _, wall in ipairs(level.walls) do
    world:add_wall { points = wall }
    for axis = 1, 2 do
      low[axis] = math.min(low[axis], wall[axis], wall[axis + 2])
      high[axis] = math.max(high[axis], wall[axis], wall[axis + 2])
    end
  end
  for index = 1, UNITS do
    local monster = level.monsters[math.ceil(random(0, #level.monsters))]
    spots[index] = { monster[1] + random(-8, 8), monster[2] + random(-8, 8) }
  end
  local grid = { position = low, cell_size = WALL_CELL }
  grid.columns, grid.rows = math.ceil((high[1] - low[1]) / WALL_CELL), math.ceil((high[2] - low[2]) / WALL_CELL)
  return { world = world, grid = grid, range = WALL_RANGE, spots = spots, is_solid = {} }
end

local function among_tiles()
  local world, random, rows, spots, is_solid = perception.world(), new_random(), {}, {}, {}
  for row = 1, TILES do
    rows[row] = {}
    for column = 1, TILES do
      rows[row][column] = random(0, 1) < SOLID_SHARE
      is_solid[(row - 1) * TILES + column] = rows[row][column] or nil
    end
  end
  world:add_tiles { cells = rows }
  while #spots < UNITS do
    local x, y = random(0, TILES), random(0, TILES)
    spots[#spots + 1] = not rows[math.floor(y) + 1][math.floor(x) + 1] and { x, y } or nil
  end
  local grid = { position = { 0, 0 }, cell_size = 1, columns = TILES, rows = TILES }
  return { world = world, grid = grid, range = TILE_RANGE, spots = spots, is_solid = is_solid }
end

---@type bench.Suite
return {
  contest_on = function(level)
    return contest("walls", among_walls(level))
  end,
  contests = function()
    return { contest("tiles", among_tiles()) }
  end,
}
