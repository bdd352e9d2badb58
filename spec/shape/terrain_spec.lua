local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"
local space = require "spec.support.space"

local DOWN = { 0, 0, -1 }

local function ridge(x)
  return x == 10 and 4 or 0
end

describe("terrain", function()
  it("is hit on the seam of two cells", function()
    local world = perception.world { axes = "z-up" }
    local terrain = world:add_terrain { heights = { { 0, 1, 2 }, { 0, 1, 2 } }, cell_size = 5 }
    local hit = world:raycast({ 5, 2.5, 10 }, DOWN)
    assert.same({ 9, terrain }, { hit.distance, hit.obstacle })
    expect.vector({ -1 / 26 ^ 0.5, 0, 5 / 26 ^ 0.5 }, hit.normal, 1e-12)
  end)

  for _, axes in ipairs(space.AXES) do
    it("is laid out from its first corner, with the diagonal from there, in " .. axes, function()
      local world, heights = perception.world { axes = axes }, { { 0, 0, 7 }, { 0, 4, 0 } }
      local terrain =
        world:add_terrain { heights = heights, cell_size = 2, position = space.to_world(axes, { 10, 20, 1 }) }
      assert.same(
        { "terrain", "ground", 2, heights },
        { terrain.kind, terrain.layer, terrain.cell_size, terrain.heights }
      )
      assert.same({ 7, 4 }, { terrain:get(3, 1), terrain:get(2, 2) })
      assert.same({ 2, 1 }, { terrain:cell_at(space.to_world(axes, { 13, 21, 99 })) })
      assert.is_nil(terrain:cell_at(space.to_world(axes, { 14.5, 21, 0 })))
      assert.is_nil(terrain:cell_at(space.to_world(axes, { 13, 22.5, 0 })))
      assert.equal(7, world:raycast(space.to_world(axes, { 11, 21, 10 }), space.to_world(axes, DOWN)).distance)
    end)
  end

  it("takes a function of column and row, and passes on its error", function()
    local world, terrain = ground_fixtures.field(function(x, y)
      return x + 100 * y + 0.1
    end)
    assert.equal(2 + 100 * 4 + 0.1, terrain:get(3, 5))
    expect.error_with({ "no survey" }, function()
      world:add_terrain {
        columns = 2,
        rows = 2,
        heights = function()
          error "no survey"
        end,
      }
    end)
    assert.equal(1, #world:obstacles())
  end)

  it("blocks only what passes under its surface", function()
    local world, terrain = ground_fixtures.field(ridge)
    assert.is_true(world:line_of_sight({ 1, 1, 0 }, { 8, 15, 0 }))
    assert.is_true(world:line_of_sight({ 1, 1, 4 }, { 19, 15, 4 }))
    assert.is_true(world:line_of_sight({ 10, 1, 4 }, { 10, 15, 4 }))
    assert.same({ false, terrain }, { world:line_of_sight({ 1, 1, 3.999 }, { 19, 15, 3.999 }) })
  end)

  it("is solid below, inside its bounds alone", function()
    local world, terrain = ground_fixtures.field()
    assert.is_true(terrain:contains { 5, 5, 0 } and terrain:contains { 5, 5, -1e6 })
    assert.is_false(terrain:contains { 5, 5, 0.001 } or terrain:contains { -1, 5, -1 })
    assert.is_false((world:line_of_sight({ 5, 5, -2 }, { 6, 5, -2 })))
    assert.is_true(world:line_of_sight({ -1, 0, -2 }, { -1, 20, -2 }))
    assert.equal(0, world:raycast({ 5, 5, -2 }, { 0, 0, 1 }).distance)
    local hit = world:raycast({ -3, 5, -2 }, { 1, 0, 0 })
    assert.equal(3, hit.distance)
    expect.vector({ -1, 0, 0 }, hit.normal)
  end)

  it("shows a raised and a lowered sample in the very next query", function()
    local world = perception.world { axes = "z-up" }
    local terrain = world:add_terrain {
      columns = 131,
      rows = 70,
      heights = function()
        return 0
      end,
    }
    for _, sample in ipairs { { 1, 1 }, { 131, 70 }, { 65, 33 }, { 64, 64 }, { 129, 17 }, { 9, 8 } } do
      local y = sample[2] - 1
      for _, height in ipairs { 50, 0 } do
        terrain:set(sample[1], sample[2], height)
        for _, dy in ipairs { y > 0 and -0.25 or 0.1, y < 69 and 0.25 or -0.1 } do
          assert.equal(height == 0, (world:line_of_sight({ -5, y + dy, 20 }, { 140, y + dy, 20 })))
        end
      end
    end
  end)

  it("lets no ray through a vertex or an edge, and shows where it was hit", function()
    local random, world = Random.new(5), perception.world { axes = "z-up" }
    local function heights()
      return random:real(0, 0.03)
    end
    local corner = perception.vec(0.7, -0.3, 0.1)
    local terrain = world:add_terrain { heights = heights, columns = 12, rows = 12, cell_size = 0.1, position = corner }
    local function sample(column, row)
      return corner + perception.vec((column - 1) * 0.1, (row - 1) * 0.1, terrain:get(column, row))
    end
    for _ = 1, 2000 do
      local column, row = random:whole(2, 10), random:whole(2, 10)
      local neighbour = sample(column + random:whole(0, 1), row + random:whole(0, 1))
      local target = sample(column, row):lerp(neighbour, random:real(0, 1))
      local offset = perception.vec(random:whole(-1, 1), random:whole(-1, 1), random:real(1, 3))
      local hit = world:raycast(target + offset, -offset)
      assert(hit and hit.point:distance(target) < 1e-9, tostring(target))
      assert(world:line_of_sight(target + offset, hit.point), tostring(target))
    end
  end)

  it("hides agents from each other, by its layer and opacity", function()
    local world, terrain = ground_fixtures.field(ridge)
    local guard = world:add_agent { position = { 2, 5 }, eye_height = 2, vision = { range = 30 } }
    local thief = world:add_agent { position = { 18, 5 }, eye_height = 2 }
    world:update(1)
    assert.is_false(guard:sees(thief))
    assert.is_true(world:line_of_sight(guard.eye, thief.eye, { blocked_by = "wall" }))
    local strength
    guard.vision = {
      range = 30,
      rule = function(_, _, sighting)
        strength = sighting.strength
      end,
    }
    terrain.opacity = 0.5
    terrain:set(15, 6, 4)
    world:update(1)
    assert.equal(0.25, strength)
  end)
end)
