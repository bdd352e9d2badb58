local perception = require "perception"

-- Each noise here follows others in the same place, whose corners the world has kept.
describe("the path of a sound follows", function()
  local world, listener

  local function length(height)
    listener.position = { 4, 0, height or 0 }
    world:update(0)
    local report = listener:explain_noise { position = { -4, 0, height or 0 }, range = 30 }
    return report.heard and report.path_length
  end

  -- Around the end of something thin that reaches this far along y.
  local function assert_bends_at(y, height)
    assert.near(2 * math.sqrt(16 + y * y), length(height), 1e-12)
  end

  local function add_wall(y, fields)
    fields = fields or {}
    fields.points = { 0, -50, 0, y }
    return world:add_wall(fields)
  end

  before_each(function()
    world = perception.world { axes = "z-up" }
    listener = world:add_agent { hearing = { around = "default" } }
    add_wall(1)
    assert_bends_at(1)
  end)

  it("a wall that comes, moves, changes layer, is disabled and goes", function()
    local wall = add_wall(3)
    assert_bends_at(3)
    for _, change in ipairs {
      { "position", { 0, 2 }, 5 },
      { "layer", "cloth", 1 },
      { "layer", "default", 5 },
      { "enabled", false, 1 },
      { "enabled", true, 5 },
    } do
      wall[change[1]] = change[2]
      assert_bends_at(change[3])
    end
    wall:remove()
    assert_bends_at(1)
  end)

  it("a change that is followed by thousands of others far away", function()
    add_wall(3)
    for i = 1, 2000 do
      world:add_wall { points = { 1000 + i, 0, 1000 + i, 1 } }
    end
    assert_bends_at(3)
  end)

  it("a tile", function()
    local tiles = world:add_tiles { position = { -1, 0 }, cell_size = 2, cells = { "#", "." } }
    assert.near(2 + 2 * math.sqrt(13), length(), 1e-12)
    tiles:set(1, 2, true)
    assert.near(12, length(), 1e-12)
  end)

  it("a restore", function()
    local wall = add_wall(3)
    local snapshot = world:snapshot()
    wall.position = { 0, 2 }
    assert_bends_at(5)
    world:restore(snapshot)
    assert_bends_at(3)
  end)

  it("the height of the ears", function()
    add_wall(3, { position = { 0, 0, 2 }, height = 2 })
    for _, case in ipairs { { 1, 1 }, { 2, 3 }, { 1.9, 1 }, { 3, 3 }, { 5, 1 }, { 4, 3 }, { 4.1, 1 } } do
      assert_bends_at(case[2], case[1])
    end
  end)

  it("a wall of a layer that no hearing named at the last update", function()
    local wall, noise = add_wall(3, { layer = "door" }), { position = { -4, 0 }, range = 30 }
    listener.hearing = { around = { "default", "door" } }
    assert.near(10, listener:explain_noise(noise).path_length, 1e-12)
    wall.position = { 0, 2 }
    assert_bends_at(5)
  end)

  it("a body, which only its owner hears through", function()
    local wall = add_wall(3)
    assert_bends_at(3)
    local owner = world:add_agent { body = wall }
    local noise = { position = { -4, 0 }, range = 30, source = owner }
    for _ = 1, 2 do
      assert_bends_at(3)
      assert.near(2 * math.sqrt(17), listener:explain_noise(noise).path_length, 1e-12)
    end
  end)
end)
