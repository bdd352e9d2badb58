local Random = require "spec.support.random"
local perception = require "perception"

describe("line_of_sight", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  local function is_clear(a, b, filter)
    local clear = world:line_of_sight(a, b, filter)
    assert.equal(clear, (world:line_of_sight(b, a, filter)))
    return clear
  end

  it("is clear from a point to itself in the open", function()
    assert.is_true(is_clear({ 1, 2 }, { 1, 2 }))
  end)

  it("is the same both ways past a wall's rounded end", function()
    world:add_wall { points = { 0.1, 0.3, 5, 0.3 } }
    assert.equal((world:line_of_sight({ 0, 0 }, { 0.4, 1.2 })), (world:line_of_sight({ 0.4, 1.2 }, { 0, 0 })))
  end)

  it("is the same both ways wherever rounding decides", function()
    local random = Random.new(4)
    for _ = 1, 300 do
      local a = perception.vec(random:real(-9, 9), random:real(-9, 9), random:real(-9, 9))
      local b = perception.vec(random:real(-9, 9), random:real(-9, 9), random:real(-9, 9))
      local touch = a:lerp(b, random:real(0.1, 0.9))
      local across = perception.vec(a.y - b.y, b.x - a.x):normalized()
      for _, obstacle in ipairs {
        world:add_wall { points = { touch.x, touch.y, 20, 30 }, layer = "1" },
        world:add_circle { position = touch + across * 0.7, radius = 0.7, layer = "2" },
        world:add_sphere { position = touch + across * 0.7, radius = 0.7, layer = "3" },
        world:add_tiles { position = touch, cells = { "#" }, cell_size = 0.3, height = 0.3, layer = "4" },
      } do
        is_clear(a, b, { blocked_by = obstacle.layer })
        obstacle:remove()
      end
    end
  end)

  describe("beside a solid", function()
    before_each(function()
      world:add_box { position = { 2, 2 }, size = { 4, 4 } }
    end)

    it("is blocked by grazing a corner or sliding along a face", function()
      assert.is_false(is_clear({ -1, 1 }, { 1, -1 }))
      assert.is_false(is_clear({ -1, 0 }, { 5, 0 }))
      assert.is_false(is_clear({ 1, 0 }, { 2, 0 }))
    end)

    it("is not blocked by contact at an end", function()
      assert.is_true(is_clear({ -3, 1 }, { 0, 2 }))
      assert.is_true(is_clear({ -3, 0 }, { 0, 0 }))
    end)

    it("takes an end within 2^-40 of the largest coordinate as on the surface", function()
      assert.is_true(is_clear({ 8, 2 }, { 4 - 2 ^ -40, 2 }))
      assert.is_false(is_clear({ 8, 2 }, { 4 - 2 ^ -33, 2 }))
    end)

    it("sees nothing from inside, or between two of its faces", function()
      assert.is_false(is_clear({ 1, 1 }, { 9, 9 }))
      assert.is_false(is_clear({ 1, 1 }, { 2, 2 }))
      assert.is_false(is_clear({ 1, 1 }, { 1, 1 }))
      assert.is_false(is_clear({ 0, 2 }, { 4, 2 }))
    end)
  end)

  it("is exact where floats would round", function()
    for _, n in ipairs { 4097, 30001, 65535 } do
      local wall = world:add_wall { points = { n, n - 1, n, -5 } }
      assert.is_true(is_clear({ 0, 0 }, { n + 1, n }))
      wall:remove()
      wall = world:add_wall { points = { n, n - 1, 0, n } }
      assert.is_false(is_clear({ 0, 0 }, { n + 1, n }))
      wall:remove()
    end
  end)

  it("is exact over the top of a long wall", function()
    world:add_wall { points = { 65535, -65536, 65535, 65536 }, height = 65534 }
    assert.is_true(is_clear({ 0, 0, 0 }, { 65536, 777, 65535 }))
    assert.is_false(is_clear({ 0, 0, -1 }, { 65536, 777, 65535 }))
  end)

  describe("with a filter", function()
    local A, B = { 0, 0 }, { 9, 0 }
    local stone, glass
    before_each(function()
      stone = world:add_circle { position = { 3, 0 }, radius = 1, layer = "stone" }
      glass = world:add_circle { position = { 6, 0 }, radius = 1, layer = "glass" }
    end)

    it("heeds only the layers in blocked_by", function()
      assert.same({ false, glass }, { world:line_of_sight(A, B, { blocked_by = "glass" }) })
      assert.same({ false, stone }, { world:line_of_sight(A, B, { blocked_by = { "fog", "stone" } }) })
      assert.is_true(is_clear(A, B, { blocked_by = "fog" }))
      assert.is_true(is_clear(A, B, { blocked_by = {} }))
      assert.is_false(is_clear(A, B, {}))
    end)

    it("passes what it ignores", function()
      assert.same({ false, glass }, { world:line_of_sight(A, B, { ignore = stone }) })
      assert.is_true(is_clear(A, B, { ignore = { glass, stone } }))
      assert.is_true(is_clear(A, B, { ignore = glass, blocked_by = "glass" }))
    end)

    it("ignores a list of any length", function()
      for i = 1, 200 do
        world:add_circle { position = { 1 + i / 40, 0 }, radius = 0.1 }
      end
      local all = world:obstacles()
      assert.is_true(is_clear(A, B, { ignore = all }))
      local kept = table.remove(all, 150)
      assert.same({ false, kept }, { world:line_of_sight(A, B, { ignore = all }) })
    end)
  end)
end)
