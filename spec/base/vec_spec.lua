local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local space = require "spec.support.space"
local vec = require("perception").vec

describe("vec", function()
  it("is a userdata of three doubles, with z 0 unless given", function()
    local v = vec(0.1, -2, 1e-300)
    assert.equal("userdata", type(v))
    assert.same({ 0.1, -2, 1e-300 }, { v.x, v.y, v.z })
    assert.same({ 1, 2, 0 }, { vec(1, 2):unpack() })
  end)

  it("copies any kind of point", function()
    local agent = require("perception").world():add_agent { position = { 1, 2, 3 } }
    local proxy = setmetatable({}, { __index = { x = 1, y = 2, z = 3 } })
    for _, point in ipairs { vec(1, 2, 3), { 1, 2, 3 }, { x = 1, y = 2, z = 3, health = 9 }, proxy, agent } do
      expect.vector({ 1, 2, 3 }, vec(point))
    end
    expect.vector({ 1, 2, 0 }, vec { 1, 2 })
    expect.vector({ 1, 2, 0 }, vec { x = 1, y = 2 })
  end)

  it("is immutable", function()
    local v = vec(1, 2)
    expect.error_with({}, function()
      v.x = 5
    end)
    expect.vector({ 1, 2 }, v)
  end)

  it("does arithmetic", function()
    local a, b = vec(1, 2, 3), vec(10, 20, 40)
    expect.vector({ 11, 22, 43 }, a + b)
    expect.vector({ 9, 18, 37 }, b - a)
    expect.vector({ 2, 4, 6 }, a * 2)
    expect.vector({ 2, 4, 6 }, 2 * a)
    expect.vector({ 1, 2, 4 }, b / 10)
    expect.vector({ -1, -2, -3 }, -a)
  end)

  it("compares by value, and is unequal to other userdata", function()
    assert.is_true(vec(1, 2) == vec(1, 2, 0))
    assert.is_true(vec(0, 0) == -vec(0, 0))
    for _, other in ipairs { vec(0, 2, 3), vec(1, 0, 3), vec(1, 2, 0), io.stdout, { 1, 2, 3 } } do
      assert.is_false(vec(1, 2, 3) == other)
      assert.is_false(other == vec(1, 2, 3))
    end
  end)

  it("prints its components", function()
    assert.matches("1%.5, %-2, 3", tostring(vec(1.5, -2, 3)))
  end)

  it("measures lengths, distances and products", function()
    assert.equal(7, vec(2, 3, 6):length())
    assert.equal(49, vec(2, 3, 6):length_squared())
    assert.equal(5, vec(1, 1):distance { 4, 5 })
    assert.equal(32, vec(1, 2, 3):dot { x = 4, y = 5, z = 6 })
    expect.vector({ -3, 6, -3 }, vec(1, 2, 3):cross(vec(4, 5, 6)))
  end)

  it("normalizes, and leaves zero as it is", function()
    expect.vector({ 0.6, 0, -0.8 }, vec(3, 0, -4):normalized(), 1e-15)
    expect.vector({ 0, 0, 0 }, vec(0, 0):normalized())
  end)

  it("interpolates and extrapolates", function()
    for t, expected in pairs { [0] = { 1, 2, 3 }, [0.25] = { 2, 4, 2 }, [1] = { 5, 10, -1 }, [2] = { 9, 18, -5 } } do
      expect.vector(expected, vec(1, 2, 3):lerp({ 5, 10, -1 }, t))
    end
  end)

  describe(":angle", function()
    it("is 0 with itself and 180 with its opposite", function()
      assert.equal(0, vec(1, 1, 1):angle(vec(1, 1, 1)))
      assert.near(180, vec(1, 1, 1):angle(vec(-2, -2, -2)), 1e-12)
    end)

    it("is a number even for zero", function()
      local angle = vec(0, 0):angle(vec(1, 0))
      assert.is_true(angle >= 0 and angle <= 180)
    end)

    it("keeps its precision when tiny", function()
      assert.near(math.deg(1e-10), vec(1, 0):angle { 1, 1e-10 }, 1e-20)
    end)

    it("agrees with the C library", function()
      local random = Random.new(1)
      for _ = 1, 500 do
        local a = { random:real(-9, 9), random:real(-9, 9), random:real(-9, 9) }
        local b = { random:real(-9, 9), random:real(-9, 9), random:real(-9, 9) }
        assert.near(space.angle(a, b), vec(a):angle(b), 1e-12)
      end
    end)
  end)

  describe(":rotated", function()
    it("turns about +z by default", function()
      for degrees = -725, 725, 7.25 do
        local radians = math.rad(degrees)
        expect.vector({ 2 * math.cos(radians), 2 * math.sin(radians), 5 }, vec(2, 0, 5):rotated(degrees), 1e-14)
      end
    end)

    it("turns about an axis of any length", function()
      expect.vector({ 0, 0, 1 }, vec(0, 1, 0):rotated(90, { 5, 0, 0 }), 1e-15)
      expect.vector({ 3, 1, 2 }, vec(1, 2, 3):rotated(120, vec(1, 1, 1)), 1e-14)
    end)
  end)
end)
