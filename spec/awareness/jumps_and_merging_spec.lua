local awareness_fixture = require "spec.support.awareness_fixture"
local expect = require "spec.support.expect"
local perception = require "perception"

describe("teleport_speed", function()
  it("leaves the velocity zero after a faster move, even one that takes no time", function()
    local world, guard, thief = awareness_fixture.new({ range = 100 }, { teleport_speed = 4 })
    world:update(0.5)
    for _, step in ipairs { { 7, 0.5, 4 }, { 9.5, 0.5, 0 }, { 10, 0.5, 1 }, { 10, 0, 1 }, { 11, 0, 0 } } do
      local x, dt, speed = step[1], step[2], step[3]
      thief.position = { x, 0 }
      world:update(dt)
      expect.vector({ speed, 0 }, guard:memory(thief).velocity)
      expect.vector({ x, 0 }, guard:memory(thief).position)
    end
  end)
end)

describe("merge_range", function()
  local world, guard, thief
  before_each(function()
    world, guard, thief = awareness_fixture.new({ range = 0 }, { merge_range = 2 })
  end)

  -- Returns the memories, as "x:level".
  local function drop_stones(...)
    for _, x in ipairs { ... } do
      world:noise { position = { x, 0 }, range = 100, level = 0.125 }
    end
    world:update(0.1)
    local texts = {}
    for index, memory in ipairs(guard:memories()) do
      texts[index] = ("%g:%g"):format(memory.position.x, memory.level)
    end
    return table.concat(texts, " ")
  end

  it("adds a noise to the nearest memory in range, the oldest of equals, and moves it", function()
    assert.equal("10:0.125 14:0.125", drop_stones(10, 14))
    assert.equal("12:0.25 14:0.125", drop_stones(12))
    assert.equal("15:0.375 12:0.25", drop_stones(13.5, 15))
  end)

  it("leaves alone noises with a source, and memories with a target", function()
    drop_stones(5)
    world:noise { source = thief, range = 100, level = 0.5 }
    assert.equal("5:0.5 5:0.25", drop_stones(5))
    assert.equal(0.5, guard:memory(thief).level)
  end)

  it("adds to an alert about a place", function()
    guard:alert(nil, { position = { 9, 0 }, level = 0.5 })
    assert.equal("10:0.625", drop_stones(10))
  end)

  it("is off by default, even for noises in one place", function()
    guard.awareness = { extends = guard.awareness, merge_range = false }
    assert.equal("3:0.125 3:0.125", drop_stones(3, 3))
  end)
end)

describe("teleport_speed and merge_range", function()
  it("read back, and must not be negative", function()
    for _, field in ipairs { "teleport_speed", "merge_range" } do
      assert.is_nil(perception.awareness({})[field])
      assert.equal(3, perception.awareness({ [field] = 3 })[field])
      expect.error_with({ field }, function()
        perception.awareness { [field] = -1 }
      end)
    end
  end)
end)
