local perception = require "perception"

describe("a wall", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  it("blocks a line through it or grazing its end, and is named", function()
    local wall = world:add_wall { points = { 5, 0, 5, 4 } }
    assert.same({ false, wall }, { world:line_of_sight({ 0, 2 }, { 9, 2 }) })
    assert.is_false((world:line_of_sight({ 0, 4 }, { 9, 4 })))
    assert.same({ true }, { world:line_of_sight({ 0, 4.001 }, { 9, 4.001 }) })
  end)

  it("blocks a line along it, but not one that stops at its end", function()
    world:add_wall { points = { 2, 2, 6, 6 } }
    assert.is_false((world:line_of_sight({ 0, 0 }, { 9, 9 })))
    assert.is_false((world:line_of_sight({ 3, 3 }, { 4, 4 })))
    assert.is_true(world:line_of_sight({ 0, 0 }, { 2, 2 }))
  end)

  it("does not leak at a joint with another", function()
    world:add_wall { points = { 0.7, 0.1, 0.3, 0.3 } }
    world:add_wall { points = { 0.3, 0.3, 0.1, 0.9 } }
    for step = 1, 50 do
      assert.is_false((world:line_of_sight({ 0.3 - step / 7, 0.3 - step / 9 }, { 0.3 + 1 / 7, 0.3 + 1 / 9 })))
    end
  end)

  it("is hollow when closed", function()
    local points = { 0, 0, 4, 0, 4, 4, 0, 4 }
    world:add_wall { points = points }
    assert.is_true(world:line_of_sight({ -1, 2 }, { 2, 2 }))
    local room = world:add_wall { points = points, closed = true }
    assert.same({ false, room }, { world:line_of_sight({ -1, 2 }, { 2, 2 }) })
    assert.is_true(world:line_of_sight({ 1, 1 }, { 3, 3 }))
    assert.is_false(room:contains { 2, 2 })
  end)

  it("rises from its position by its height, or has no top or bottom", function()
    local wall = world:add_wall { points = { 0, -1, 0, 1 }, position = { 5, 0, 1 }, height = 2 }
    for z, clear in pairs { [0.9] = true, [1] = false, [3] = false, [3.1] = true } do
      assert.equal(clear, (world:line_of_sight({ 0, 0, z }, { 9, 0, z })))
    end
    wall.height = 0
    assert.is_nil(wall.height)
    assert.is_false((world:line_of_sight({ 0, 0, -1e6 }, { 9, 0, -1e6 })))
  end)

  it("swings about its position like a door", function()
    local door = world:add_wall { points = { 0, 0, 2, 0 }, position = { 5, -1 } }
    assert.is_true(world:line_of_sight({ 0, 0 }, { 9, 0 }))
    door.heading = 90
    assert.is_false((world:line_of_sight({ 0, 0 }, { 9, 0 })))
    door.heading = -90
    assert.is_true(world:line_of_sight({ 0, 0 }, { 9, 0 }))
  end)

  it("takes a list of points on the ground plane, and reads it back flat", function()
    local wall = world:add_wall { points = { perception.vec(1, 2), { 3, 4 }, { x = 5, y = 7 } }, closed = true }
    assert.same({ 1, 2, 3, 4, 5, 7 }, wall.points)
    assert.is_true(wall.closed)
    wall = perception.world({ axes = "y-up" }):add_wall { points = { { 1, 0, 2 }, { 3, 0, 4 } } }
    assert.same({ 1, 2, 3, 4 }, wall.points)
    assert.is_false(wall.closed)
  end)

  it("survives a repeated point", function()
    world:add_wall { points = { 5, -1, 5, -1, 5, 1 } }
    assert.is_false((world:line_of_sight({ 0, 0 }, { 9, 0 })))
    assert.is_true(world:line_of_sight({ 0, -2 }, { 9, -2 }))
  end)
end)

describe("a wall of no length", function()
  local world = perception.world { axes = "z-up" }
  world:add_wall { points = { 2, 2, 2, 2 }, height = 5 }

  it("blocks just the lines that pass through it", function()
    assert.is_false((world:line_of_sight({ 0, 0, 1 }, { 4, 4, 1 })))
    assert.is_false((world:line_of_sight({ 2, 2, 9 }, { 2, 2, -1 })))
    assert.is_true(world:line_of_sight({ 0, 0, 1 }, { 4, 5, 1 }))
    assert.is_true(world:line_of_sight({ 0, 0, 6 }, { 4, 4, 6 }))
    assert.is_true(world:line_of_sight({ 0, 0, 1 }, { 2, 2, 1 }))
  end)
end)
