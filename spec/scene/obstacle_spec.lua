local expect = require "spec.support.expect"
local perception = require "perception"

describe("an obstacle", function()
  local world, box
  before_each(function()
    world = perception.world()
    box = world:add_box { name = "box", position = { 5, 0 }, size = { 2, 2 } }
  end)

  local function is_clear()
    return (world:line_of_sight({ 0, 0 }, { 9, 0 }))
  end

  it("has defaults", function()
    local ball = world:add_sphere { radius = 1 }
    expect.vector({ 0, 0, 0 }, ball.position)
    assert.same({ 0, "default", true, 1 }, { ball.heading, ball.layer, ball.enabled, ball.opacity })
    assert.is_nil(ball.name)
    assert.is_false(ball.removed)
    assert.same({}, ball.data)
    assert.equal(ball.data, ball.data)
    assert.not_equal(ball.data, box.data)
  end)

  it("reads back what it is given or set to", function()
    local fields = { heading = -450, layer = "glass", enabled = false, opacity = 0.5, name = "pane", data = {} }
    fields.size, fields.position = perception.vec(1, 2, 3), perception.vec(0.1, 0.2, 0.3)
    local made = world:add_box(fields)
    for field, value in pairs(fields) do
      box[field] = value
      assert.equal(value, box[field])
      assert.equal(value, made[field])
    end
  end)

  it("copies the points it is given", function()
    local position, points = { 0, 5 }, { 1, 2, 3, 4 }
    local wall = world:add_wall { position = position, points = points }
    position[1], points[1] = 99, 99
    wall.points[2] = 99
    expect.vector({ 0, 5 }, wall.position)
    assert.same({ 1, 2, 3, 4 }, wall.points)
  end)

  it("shows each change in the very next query", function()
    for _, change in ipairs {
      { "position", { 5, 3 }, true },
      { "size", { 2, 8 }, false },
      { "heading", 90, true },
      { "position", { 5, 1 }, false },
      { "enabled", false, true },
      { "enabled", true, false },
    } do
      box[change[1]] = change[2]
      assert.equal(change[3], is_clear(), change[1])
    end
  end)

  it("is listed oldest first, as the same handle", function()
    local second = world:add_sphere { name = "second", radius = 1, enabled = false }
    box:remove()
    world:add_sphere { name = "third", radius = 1 }
    expect.names("second third", world:obstacles())
    assert.is_true(rawequal(second, world:obstacles()[1]))
  end)

  it("stays readable once removed, and is not mistaken for a newcomer", function()
    box.data.loot = 3
    box:remove()
    assert.is_true(is_clear())
    local newcomer = world:add_circle { position = { 4, 0 }, radius = 1 }
    box:remove()
    assert.same({ true, "box", 3, "default" }, { box.removed, box.name, box.data.loot, box.layer })
    expect.vector({ 5, 0 }, box.position)
    expect.vector({ 2, 2 }, box.size)
    assert.is_false(newcomer.removed)
    assert.is_false(is_clear())
  end)

  it("keeps its points, cells, heights or triangles once removed", function()
    for method, fields in pairs {
      add_wall = { points = { 0, 0, 1, 1, 2, 0 }, closed = true },
      add_tiles = { cells = { { true, false } }, cell_size = 2 },
      add_terrain = { heights = { { 1, 2 }, { 3, 4 } } },
      add_mesh = { vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, triangles = { 1, 2, 3 } },
    } do
      local obstacle = world[method](world, fields)
      obstacle:remove()
      world:update(0)
      for field, value in pairs(fields) do
        assert.same(value, obstacle[field])
      end
    end
  end)

  it("belongs to its own world only", function()
    assert.is_true(perception.world():line_of_sight({ 0, 0 }, { 9, 0 }))
    assert.is_false(is_clear())
  end)
end)
