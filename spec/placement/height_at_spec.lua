local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

describe("height_at", function()
  local world
  before_each(function()
    world = perception.world { axes = "z-up" }
    world:add_terrain { heights = { { 1, 1 }, { 1, 1 } }, cell_size = 10 }
    world:add_box { position = { 5, 5, 3 }, size = { 4, 4, 1 }, layer = "ground" }
    world:add_box { position = { 5, 5, 20 }, size = { 4, 4, 1 }, layer = "roof" }
    local vertices = { 0, 0, 6, 20, 0, 6, 0, 20, 6, 0, 0, 9, 20, 0, 9, 0, 20, 9 }
    world:add_mesh { vertices = vertices, triangles = { 1, 2, 3, 4, 5, 6 }, layer = "ground" }
  end)

  it("gives the highest ground that is not above the limit, even within one mesh", function()
    assert.equal(9, world:height_at(5, 5))
    for limit, height in pairs { [100] = 9, [9] = 9, [8.9] = 6, [6] = 6, [5] = 4, [3.5] = 1, [1] = 1 } do
      assert.equal(height, world:height_at(5, 5, nil, limit))
    end
    assert.is_nil(world:height_at(5, 5, nil, 0.9))
    assert.is_nil(world:height_at(-1, 5))
  end)

  it("takes layers", function()
    assert.equal(21, world:height_at(5, 5, "roof"))
    assert.equal(9, world:height_at(5, 5, { "roof", "ground" }, 20))
    assert.is_nil(world:height_at(5, 5, {}))
  end)

  it("agrees with ground_at on each obstacle alone, with y up", function()
    local random, layers, found = Random.new(5), {}, 0
    world = perception.world { axes = "y-up" }
    for index = 1, 30 do
      layers[index] = "storey " .. index
      local position = { random:real(0, 9), random:real(-5, 5), random:real(0, 20) }
      if index % 2 == 0 then
        world:add_sphere { position = position, radius = 3, layer = layers[index] }
      else
        world:add_box { position = position, size = { 5, 1, 3 }, heading = 20 * index, layer = layers[index] }
      end
    end
    for _ = 1, 300 do
      local x, z, limit, expected = random:real(0, 9), random:real(0, 20), random:real(-5, 9), nil
      for _, layer in ipairs(layers) do
        local ground = world:ground_at({ x, 0, z }, layer)
        if ground and ground.point.y <= limit then
          expected = math.max(expected or -math.huge, ground.point.y)
        end
      end
      assert.equal(expected, world:height_at(x, z, layers, limit))
      found = found + (expected and 1 or 0)
    end
    assert.is_true(found > 100)
  end)

  it("names a wrong argument", function()
    for name, arguments in pairs {
      ["'x'"] = { 0 / 0, 0 },
      ["'y'"] = { 0, 2e12 },
      ["'layers[1]'"] = { 0, 0, { 1 } },
      ["'max_height'"] = { 0, 0, "ground", math.huge },
    } do
      expect.error_with({ "height_at", name }, function()
        world:height_at(arguments[1], arguments[2], arguments[3], arguments[4])
      end)
    end
  end)

  it("makes no garbage, however many layers it is given", function()
    local layers = { "ground", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k" }
    assert.equal(
      0,
      memory.garbage_of(function(round)
        return world:height_at(round / 5, 5), world:height_at(5, 5, layers, round)
      end)
    )
  end)
end)
