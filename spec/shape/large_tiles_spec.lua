-- Maps large enough for empty blocks to be skipped and shadows to be cast, against the same cells as boxes.
local Random = require "spec.support.random"
local perception = require "perception"

local ROUNDS, EDITS, LINES, VIEWS = 4, 150, 400, 25

-- The sizes are powers of two, so that a box has the very corners of its tile.
local PLANS = {
  { name = "a forest", columns = 150, rows = 131, share = 0.08, size = 1, offset = 0, axes = "screen" },
  { name = "a thicket", columns = 70, rows = 65, share = 0.4, size = 0.25, offset = -8, axes = "z-up", height = 2 },
  { name = "a plain", columns = 1100, rows = 530, share = 0.0003, size = 2, offset = -1024, axes = "z-up" },
  { name = "a lane", columns = 5, rows = 3000, share = 0.004, size = 1, offset = 0, axes = "screen", height = 2 },
  { name = "a distant wood", columns = 200, rows = 90, share = 0.01, size = 16, offset = 2 ^ 28, axes = "screen" },
}

local function new_pair(random, plan)
  local pair = { tiled = perception.world { axes = plan.axes }, boxed = perception.world { axes = plan.axes } }
  local rows, boxes, placed = {}, {}, {}
  local function set_box(column, row, is_solid)
    local key = row * plan.columns + column
    if is_solid and not boxes[key] then
      local position = { plan.offset + (column - 0.5) * plan.size, plan.offset + (row - 0.5) * plan.size }
      boxes[key] = pair.boxed:add_box { position = position, size = { plan.size, plan.size, plan.height } }
      placed[#placed + 1] = { column, row }
    elseif not is_solid and boxes[key] then
      boxes[key]:remove()
      boxes[key] = nil
    end
  end
  for row = 1, plan.rows do
    local cells = {}
    for column = 1, plan.columns do
      cells[column] = random:chance(plan.share) and "#" or "."
      set_box(column, row, cells[column] == "#")
    end
    rows[row] = table.concat(cells)
  end
  local position = { plan.offset, plan.offset }
  local tiles = pair.tiled:add_tiles { cells = rows, cell_size = plan.size, position = position, height = plan.height }

  local function set(column, row, is_solid)
    tiles:set(column, row, is_solid)
    set_box(column, row, is_solid)
  end
  -- Clears tiles that were solid, fills others, and draws one long wall.
  function pair.edit()
    for _ = 1, EDITS do
      local old = random:pick(placed)
      set(old[1], old[2], false)
      set(random:whole(1, plan.columns), random:whole(1, plan.rows), random:chance(0.5))
    end
    local row = random:whole(1, plan.rows)
    for column = random:whole(1, plan.columns), plan.columns - 2 do
      set(column, row, true)
    end
  end
  -- Often on a border or a corner of a cell, and at times outside the map.
  function pair.point()
    local x, y = random:real(-0.1, 1.1) * plan.columns, random:real(-0.1, 1.1) * plan.rows
    if random:chance(0.3) then
      local near = random:pick(placed)
      x, y = near[1] + random:real(-3, 3), near[2] + random:real(-3, 3)
    end
    local steps = random:pick { 2, 64 } -- few enough bits that a ray at a corner is not rounded off it
    x, y = math.floor(steps * x) / steps, math.floor(steps * y) / steps
    return { plan.offset + x * plan.size, plan.offset + y * plan.size, random:pick { 0, 1, 1, 1, 2, 3 } }
  end
  return pair
end

local function check_line(pair, random, plan)
  local from, to = pair.point(), pair.point()
  if random:chance(0.5) then
    for axis = 1, 2 do
      to[axis] = from[axis] + random:whole(-40, 40) / 2 * plan.size
    end
  end
  if random:chance(0.3) then
    local axis = random:whole(1, 2)
    to[axis] = from[axis]
  end
  local direction = { to[1] - from[1], to[2] - from[2], to[3] - from[3] }
  if direction[1] == 0 and direction[2] == 0 then
    return true
  end
  local is_clear = pair.boxed:line_of_sight(from, to)
  assert.equal(is_clear, (pair.tiled:line_of_sight(from, to)))
  local expected, hit = pair.boxed:raycast(from, direction, 1e6), pair.tiled:raycast(from, direction, 1e6)
  assert.near(expected and expected.distance or -1, hit and hit.distance or -1, 1e-6 * plan.size)
  return is_clear
end

local function check_view(pair, random, plan)
  local cone = {
    origin = pair.point(),
    heading = random:pick { 0, 45, 90, random:real(-180, 180) },
    fov = random:pick { 360, 360, 90, 180, random:real(1, 360) },
    range = plan.size * random:pick { 5, 40, 300, 5000 },
  }
  local area = pair.boxed:view(cone):area()
  assert.near(area, pair.tiled:view(cone):area(), 1e-9 * area + 1e-6)
  cone.rays = random:pick { 7, 200 }
  local distances = pair.tiled:scan(cone)
  for ray, distance in ipairs(pair.boxed:scan(cone)) do
    assert.near(distance, distances[ray], 1e-6 * plan.size)
  end
end

local function sightings(world, points, range)
  local agents, seen = {}, {}
  for index, point in ipairs(points) do
    agents[index] = world:add_agent { position = point, vision = { range = range } }
  end
  world:update(1)
  for _, observer in ipairs(agents) do
    for _, target in ipairs(agents) do
      seen[#seen + 1] = observer ~= target and observer:sees(target) and "1" or "0"
    end
  end
  for _, agent in ipairs(agents) do
    agent:remove()
  end
  return table.concat(seen)
end

for seed, plan in ipairs(PLANS) do
  describe(plan.name .. " of tiles", function()
    it("gives the answers of the same boxes, as it is edited", function()
      local random, clear = Random.new(seed), 0
      local pair = new_pair(random, plan)
      for _ = 1, ROUNDS do
        for _ = 1, LINES do
          clear = clear + (check_line(pair, random, plan) and 1 or 0)
        end
        for _ = 1, VIEWS do
          check_view(pair, random, plan)
        end
        local points = {}
        for index = 1, 80 do
          points[index] = pair.point()
        end
        assert.equal(sightings(pair.boxed, points, 400 * plan.size), sightings(pair.tiled, points, 400 * plan.size))
        pair.edit()
      end
      assert.is_true(clear > 50 and clear < ROUNDS * LINES - 50)
    end)
  end)
end
