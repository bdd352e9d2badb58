-- Levels large enough for the grid to be swept ring by ring, against brute force and against other shapes of index.
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"

local SIDE, WALLS, SOLIDS, EYES = 60, 700, 40, 40

-- In the first two axes, y lies to either hand of x.
local PLANS = {
  { name = "at the origin", axes = "screen", offset = 0, unit = 1 },
  { name = "seen from the other side", axes = "z-up", offset = -30, unit = 1 },
  { name = "far from the origin", axes = "z-up", offset = 3e8, unit = 16 },
  { name = "of tiny fractions", axes = "screen", offset = 0.001, unit = 1e-4 / 3 },
}

-- Whole steps, so that corners line up and walls touch, cross and overlap. A few walls are long, low or of glass.
local function random_level(random, plan)
  local function place(steps)
    return plan.offset + steps * plan.unit
  end
  local level = { walls = {}, boxes = {}, edges = {}, place = place }
  for i = 1, WALLS do
    local x, y, reach = random:whole(0, SIDE), random:whole(0, SIDE), random:chance(0.02) and 15 or 2
    local points = { place(x), place(y) }
    for _ = 1, random:pick { 1, 1, 3 } do
      x, y = x + random:whole(1, reach) * random:pick { -1, 1 }, y + random:whole(-reach, reach) * random:whole(0, 1)
      points[#points + 1], points[#points + 2] = place(x), place(y)
    end
    local kind = random:pick { "plain", "plain", "plain", "plain", "plain", "tall", "low", "glass" }
    local heights = { tall = 2 * plan.unit, low = plan.unit / 2 }
    level.walls[i] = { points = points, height = heights[kind], opacity = kind == "glass" and 0.5 or nil }
    for j = 1, (kind == "plain" or kind == "tall") and #points - 2 or 0, 2 do
      table.insert(level.edges, { points[j], points[j + 1], points[j + 2], points[j + 3] })
    end
  end
  for i = 1, SOLIDS do
    local x, y = random:whole(0, SIDE), random:whole(0, SIDE)
    local corners = { { x, y }, { x + 1, y }, { x + 1, y + 1 }, { x, y + 1 } }
    level.boxes[i] = { position = { place(x + 0.5), place(y + 0.5) }, size = { plan.unit, plan.unit } }
    for j, from in ipairs(corners) do
      local to = corners[j % 4 + 1]
      table.insert(level.edges, { place(from[1]), place(from[2]), place(to[1]), place(to[2]) })
    end
  end
  return level
end

local function world_of(level, plan)
  local world = perception.world { axes = plan.axes }
  for _, wall in ipairs(level.walls) do
    world:add_wall(wall)
  end
  for _, box in ipairs(level.boxes) do
    world:add_box(box)
  end
  return world
end

-- Glass hides nothing, but the grid is laid out round it.
local function add_glass(world, random, level, first, last)
  for _ = 1, 8 * WALLS do
    local x, y = random:real(first, last), random:real(first, last)
    world:add_wall { points = { level.place(x), level.place(y), level.place(x + 0.1), level.place(y) }, opacity = 0.5 }
  end
  return world
end

local function random_cone(random, plan, x, y)
  return {
    origin = { x, y, plan.unit },
    heading = random:pick { 0, 45, 90, random:real(-180, 180) },
    fov = random:pick { 360, 360, 90, 270, random:real(1, 360) },
    range = plan.unit * random:pick { 0.01, 3, 10, 40, 1e6 },
  }
end

-- How far a ray goes before it meets an edge.
local function nearest_hit(level, origin, dx, dy)
  local nearest = math.huge
  for _, edge in ipairs(level.edges) do
    local px, py, qx, qy = edge[1] - origin[1], edge[2] - origin[2], edge[3] - origin[1], edge[4] - origin[2]
    if (px * dy - py * dx > 0) ~= (qx * dy - qy * dx > 0) then
      local distance = (px * qy - py * qx) / (dx * (qy - py) - dy * (qx - px))
      nearest = distance > 0 and distance < nearest and distance or nearest
    end
  end
  return nearest
end

local function is_in_box(level, x, y)
  for _, box in ipairs(level.boxes) do
    if math.max(math.abs(x - box.position[1]), math.abs(y - box.position[2])) <= box.size[1] / 2 then
      return true
    end
  end
  return false
end

local function check_by_brute_force(world, level, plan, cone, counts)
  local view, x, y = world:view(cone), cone.origin[1], cone.origin[2]
  cone.rays = 21
  for ray, distance in ipairs(world:scan(cone)) do
    local bearing = cone.fov * ((ray - 0.5) / cone.rays - 0.5)
    local angle = math.rad(cone.heading + (plan.axes == "screen" and bearing or -bearing))
    local dx, dy = math.cos(angle), math.sin(angle)
    local hit = nearest_hit(level, cone.origin, dx, dy)
    local reach, is_hit = math.min(hit, cone.range), hit <= cone.range
    assert.near(is_hit and hit or -1, distance, 1e-7 * reach)
    assert.is_true(view:contains { x + 0.99 * reach * dx, y + 0.99 * reach * dy })
    local beyond = 1.01 * reach + 0.01 * plan.unit
    assert.is_false(view:contains { x + beyond * dx, y + beyond * dy })
    counts[is_hit] = counts[is_hit] + 1
  end
end

for _, plan in ipairs(PLANS) do
  describe(("in a large level %s, views and scans"):format(plan.name), function()
    it("end where the nearest edge is", function()
      local random, counts = Random.new(1), { [true] = 0, [false] = 0 }
      local level = random_level(random, plan)
      local world = world_of(level, plan)
      for _ = 1, EYES do
        local x, y = level.place(random:real(-20, SIDE + 20)), level.place(random:real(0, SIDE))
        if not is_in_box(level, x, y) then
          check_by_brute_force(world, level, plan, random_cone(random, plan, x, y), counts)
        end
      end
      assert.is_true(math.min(counts[true], counts[false]) > 150)
    end)

    it("reach in at a slant from the empty cells round the level", function()
      local level, counts = random_level(Random.new(3), plan), { [true] = 0, [false] = 0 }
      local world = world_of(level, plan)
      for x = -40.3, -10, 2 do
        local cone =
          { origin = { level.place(x), level.place(0.3), plan.unit }, heading = 62, fov = 3, range = 200 * plan.unit }
        check_by_brute_force(world, level, plan, cone, counts)
      end
      assert.is_true(counts[true] > 100)
    end)

    it("have the same bits from a finer grid, and from none", function()
      local random = Random.new(2)
      local level = random_level(random, plan)
      local world = world_of(level, plan)
      local others = {
        add_glass(world_of(level, plan), random, level, 0, SIDE),
        add_glass(world_of(level, plan), random, level, 50 * SIDE, 51 * SIDE),
      }
      for _ = 1, 5 * EYES do
        -- Often on a wall or a corner, and at times at the grid's border or past it.
        local x, y = random:whole(-60, 2 * SIDE + 60) / 2, random:whole(0, 2 * SIDE) / 2
        x = x + (random:chance(0.3) and random:real(0, 1) or 0)
        local cone = random_cone(random, plan, level.place(x), level.place(y))
        for _, other in ipairs(others) do
          expect.numbers(world:view(cone):polygon(), other:view(cone):polygon(), 0)
          expect.numbers(world:scan(cone), other:scan(cone), 0)
        end
      end
    end)
  end)
end

describe("a view", function()
  it("finds a wall many cells behind a slit too narrow for floats", function()
    local world, slit = perception.world(), 2 ^ -30
    for x = -100, 100, 4 do
      for y = 2, 40, 4 do
        world:add_wall { points = { x, y, x + 1, y } }
      end
    end
    world:add_wall { points = { 1, -1, -1, -1, -1, 1, 1, 1 } }
    world:add_wall { points = { 1, -1, 1, -0.25 - slit } }
    world:add_wall { points = { 1, -0.25, 1, 1 } }
    world:add_wall { points = { 80, -21, 80, -19 } }
    local polygon, furthest = world:view({ origin = { 0, 0 }, range = 1000 }):polygon(), 0
    for i = 1, #polygon, 2 do
      furthest = math.max(furthest, polygon[i])
    end
    assert.equal(80, furthest)
  end)

  it("sees through each of two thousand gaps to the wall behind", function()
    local world, count, fence = perception.world(), 2000, {}
    local function at(radius, slice)
      return radius * math.cos(2 * math.pi * slice / count), radius * math.sin(2 * math.pi * slice / count)
    end
    for i = 1, count do
      local x, y = at(20, i)
      world:add_wall { points = { x, y, at(20, i + 0.5) } }
      fence[4 * i - 3], fence[4 * i - 2] = at(60, i)
      fence[4 * i - 1], fence[4 * i] = at(60, i + 0.5)
    end
    world:add_wall { points = fence, closed = true }
    local area = count * (20 ^ 2 + 60 ^ 2) * math.sin(math.pi / count) / 2
    assert.near(area, world:view({ origin = { 0, 0 }, range = 100 }):area(), 1e-9 * area)
  end)

  for _, axes in ipairs { "screen", "z-up" } do
    it(("draws overlapping shadows of circles finely in %s"):format(axes), function()
      local world = perception.world { axes = axes }
      world:add_circle { position = { 50, 0 }, radius = 3 }
      world:add_circle { position = { 10, 0 }, radius = 1 }
      world:add_circle { position = { 4, 0 }, radius = 2 }
      -- The nearest hides a sixth of a turn, but for the kite to its tangents less the sector within that.
      local area = 5 / 6 * math.pi * 100 ^ 2 + 2 * math.sqrt(12) - 4 * math.pi / 3
      assert.near(area, world:view({ origin = { 0, 0 }, range = 100, tolerance = 1e-7 }):area(), 1e-4)
    end)
  end
end)
