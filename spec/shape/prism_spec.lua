local expect = require "spec.support.expect"
local perception = require "perception"

describe("a polygon", function()
  for winding, points in pairs {
    ["one way"] = { 0, 0, 6, 0, 6, 6, 4, 6, 4, 2, 2, 2, 2, 6, 0, 6 },
    ["the other way"] = { 0, 6, 2, 6, 2, 2, 4, 2, 4, 6, 6, 6, 6, 0, 0, 0 },
  } do
    it("is a concave solid when wound " .. winding, function()
      local world = perception.world()
      local cup = world:add_polygon { points = points }
      assert.same(points, cup.points)
      assert.is_true(cup:contains { 1, 5 })
      assert.is_true(cup:contains { 3, 2 })
      assert.is_false(cup:contains { 3, 4 })
      assert.is_true(world:line_of_sight({ 3, 9 }, { 3, 2 }))
      assert.is_true(world:line_of_sight({ 2, 4 }, { 4, 4 }))
      assert.is_false((world:line_of_sight({ 0, 4 }, { 2, 4 })))
      assert.is_false((world:line_of_sight({ 1, 1 }, { 5, 1 })))
      expect.vector({ 0, 1 }, world:raycast({ 3, 9 }, { 0, -1 }).normal)
    end)
  end
end)

describe("a box", function()
  local world, box
  before_each(function()
    world = perception.world()
    box = world:add_box { position = { 10, 0, 1 }, size = { 4, 2, 3 } }
  end)

  it("has its base centred on its position", function()
    assert.is_true(box:contains { 8, -1, 1 })
    assert.is_true(box:contains { 12, 1, 4 })
    for _, outside in ipairs { { 7.9, 0, 2 }, { 10, 1.1, 2 }, { 10, 0, 0.9 }, { 10, 0, 4.1 } } do
      assert.is_false(box:contains(outside))
    end
  end)

  it("has a roof and a floor", function()
    local roof, floor = world:raycast({ 10, 0, 9 }, { 0, 0, -1 }), world:raycast({ 10, 0, -9 }, { 0, 0, 1 })
    assert.same({ 5, 10 }, { roof.distance, floor.distance })
    expect.vector({ 0, 0, 1 }, roof.normal)
    expect.vector({ 0, 0, -1 }, floor.normal)
    assert.is_true(world:line_of_sight({ 0, 0, 9 }, { 10, 0, 4 }))
    assert.is_false((world:line_of_sight({ 9, 0, 4 }, { 11, 0, 4 })))
  end)

  it("is endless once its height is 0", function()
    box.size = { 4, 2 }
    expect.vector({ 4, 2, 0 }, box.size)
    assert.is_true(box:contains { 10, 0, -1e9 })
  end)

  it("turns about its position", function()
    box.heading = 45
    assert.is_true(box:contains { 11.3, 1.3, 2 })
    assert.is_false(box:contains { 11.3, -1.3, 2 })
  end)

  it("takes its height from y where y is up", function()
    box = perception.world({ axes = "unity" }):add_box { size = { 2, 10, 4 } }
    expect.vector({ 2, 10, 4 }, box.size)
    assert.is_true(box:contains { 1, 10, -2 })
    assert.is_false(box:contains { 0, -1, 0 })
  end)
end)
