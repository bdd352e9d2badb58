local awareness_fixture = require "spec.support.awareness_fixture"
local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

local AWAY = { -5, 0 }
local UP, DOWN = "unaware>suspicious suspicious>alerted", "alerted>suspicious suspicious>unaware"

describe("awareness", function()
  it("passes through each state when it is taken away", function()
    local world, guard, thief, changes = awareness_fixture.new()
    awareness_fixture.run(world, 2, 10)
    assert.equal(UP, changes())
    guard.awareness = nil
    assert.is_nil(guard:memory(thief))
    world:update(0.1)
    assert.equal(DOWN, changes())
  end)

  for _, rate in ipairs { 10, 30, 60, 144 } do
    it(("fills, holds, drains and forgets on time at %d updates a second"):format(rate), function()
      local world, guard, thief, changes = awareness_fixture.new()
      local function after(seconds, level, expected_changes)
        awareness_fixture.run(world, seconds, rate)
        assert.near(level, guard:memory(thief).level, 1e-9)
        assert.equal(expected_changes, changes())
      end
      after(0.5, 1 / 3, "unaware>suspicious")
      after(1, 1, "suspicious>alerted")
      thief.position = AWAY
      after(2, 1, "")
      after(3, 0.4, "")
      after(0.5, 0.3, "alerted>suspicious")
      after(1, 0.1, "")
      after(0.5, 0, "suspicious>unaware")
      after(12.5, 0, "")
      awareness_fixture.run(world, 0.5, rate)
      assert.is_nil(guard:memory(thief))
    end)
  end

  it("passes each threshold of one long update in order", function()
    local world, _, thief, changes = awareness_fixture.new()
    world:update(10)
    assert.equal(UP, changes())
    thief.position = AWAY
    world:update(100)
    assert.equal(DOWN, changes())
  end)

  it("does not flicker about a threshold", function()
    local world, _, thief, changes = awareness_fixture.new(nil, { fill_time = 1, hold_time = 0, drain_time = 1 })
    world:update(0.25)
    for step = 1, 10 do
      thief.position = step % 2 == 1 and { 5, 0 } or AWAY
      world:update(0.1)
    end
    assert.equal("unaware>suspicious", changes())
  end)

  it("keeps the last look's strength and position until the interval is over", function()
    local world, guard, thief = awareness_fixture.new({ range = 10, interval = 1000 }, { fill_time = 4 })
    thief.visibility = 0.5
    world:update(0.01)
    thief.visibility, thief.position = 1, { 50, 0 }
    world:update(0.01)
    assert.near(0.02 * 0.5 / 4, guard:memory(thief).level, 1e-12)
    assert.equal(0, guard:memory(thief).age)
    expect.vector({ 5, 0 }, guard:memory(thief).position)
  end)

  it("fills as fast with an interval, and measures velocity from look to look", function()
    local world, guard, thief = awareness_fixture.new { range = 10, interval = 0.2 }
    for frame = 1, 60 do
      thief.position = { 5, 2 * frame / 60 }
      world:update(1 / 60)
    end
    assert.near(1 / 1.5, guard:memory(thief).level, 1e-9)
    expect.vector({ 0, 2 }, guard:memory(thief).velocity, 1e-9)
  end)

  it("fills from each observer's first look under a budget, and drains with no look", function()
    local world, guard, thief = awareness_fixture.new()
    local second = world:add_agent { position = { 0, 9 }, vision = { range = 20 }, awareness = {} }
    awareness_fixture.run(world, 1, 10, 1)
    assert.near(1 / 1.5, guard:memory(thief).level, 1e-9)
    assert.near(0.9 / 1.5, second:memory(thief).level, 1e-9)
    thief.enabled = false
    awareness_fixture.run(world, 3, 10, 0)
    assert.near(1 / 1.5 - 0.2, guard:memory(thief).level, 1e-9)
  end)

  it("sends hear and then state after the events of sight", function()
    local world, order = awareness_fixture.new(), {}
    for _, event in ipairs { "state", "hear", "reveal", "enter" } do
      world:on(event, function()
        order[#order + 1] = event
      end)
    end
    world:noise { position = { 1, 1 }, range = 5, level = 0.1 }
    world:update(0.5)
    assert.same({ "enter", "reveal", "hear", "state" }, order)
  end)

  it("is as it was when a rule raises an error, and the noise is still to come", function()
    local world, guard, thief = awareness_fixture.new {
      range = 10,
      rule = function(_, target)
        assert(not target.data.broken)
      end,
    }
    world:update(0.3)
    thief.data.broken = true
    world:noise { position = { 5, 0 }, range = 9, source = thief }
    assert.is_false(pcall(world.update, world, 0.3))
    assert.near(0.2, guard:memory(thief).level, 1e-12)
    thief.data.broken = false
    world:update(0)
    assert.near(0.7, guard:memory(thief).level, 1e-12)
  end)

  it("refuses nonsense, naming the field", function()
    local cases = { fill_time = -1, hold_time = 0 / 0, drain_time = "long", states = { calm = 2 }, fill_tim = 1 }
    for field, value in pairs(cases) do
      expect.error_with({ field }, function()
        perception.awareness { [field] = value }
      end)
    end
  end)
end)

describe("a memory", function()
  it("needs awareness", function()
    local world, guard, thief = sight_fixture.new()
    world:update(1)
    assert.is_nil(guard:memory(thief))
    assert.same({}, guard:memories())
  end)

  it("of a removed target stays until it is forgotten", function()
    local world, guard, thief, changes = awareness_fixture.new()
    world:update(2)
    thief:remove()
    world:add_agent { position = AWAY }
    world:update(1)
    assert.equal(thief, guard:memories()[1].target)
    assert.equal(1, guard:memory(thief).age)
    world:update(19)
    assert.same({}, guard:memories())
    assert.equal(UP .. " " .. DOWN, changes())
  end)

  it("is raised at once by alert, whose events come in the next update", function()
    local world, guard, thief, changes = awareness_fixture.new()
    thief.position = AWAY
    guard:alert(thief)
    local memory = guard:memory(thief)
    assert.same({ 1, "alerted", "alert", 0, "" }, { memory.level, memory.state, memory.sense, memory.age, changes() })
    expect.vector(AWAY, memory.position)
    world:update(0.1)
    assert.equal(UP, changes())
  end)

  it("is never lowered by alert, and takes its position", function()
    local _, guard, thief = awareness_fixture.new()
    guard:alert(thief, { level = 0.6 })
    guard:alert(thief, { level = 0.2, position = { 7, 8 } })
    assert.equal(0.6, guard:memory(thief).level)
    expect.vector({ 7, 8 }, guard:memory(thief).position)
  end)

  it("is ended at once by forget, alone or with all the rest", function()
    local world, guard, thief, changes = awareness_fixture.new()
    local other = world:add_agent { position = AWAY }
    thief.position = AWAY
    guard:alert(thief)
    guard:alert(other, { level = 0.1 })
    world:update(0)
    assert.equal(UP, changes())
    guard:forget(thief)
    assert.is_nil(guard:memory(thief))
    assert.equal(1, #guard:memories())
    guard:forget()
    assert.same({}, guard:memories { "stale" })
    assert.equal("", changes())
    world:update(0)
    assert.equal(DOWN, changes())
  end)

  it("starts afresh when a target in sight is forgotten", function()
    local world, guard, thief = awareness_fixture.new()
    world:update(2)
    guard:forget(thief)
    world:update(0.3)
    assert.near(0.2, guard:memory(thief).level, 1e-12)
  end)
end)

describe("a sighting that is held over between looks", function()
  local world, guard, thief
  before_each(function()
    world, guard, thief = awareness_fixture.new { range = 10, fov = 90, interval = 1000 }
    world:add_wall { points = { 7, -5, 7, 5 } }
    world:update(0.01)
    thief.position = { 9, 0 }
  end)

  it("does not bring back a forgotten memory", function()
    guard:forget(thief)
    world:update(0.01)
    assert.is_true(guard:sees(thief))
    assert.is_nil(guard:memory(thief))
    thief.position = { 6, 0 }
    world:update(1000)
    expect.vector({ 6, 0 }, guard:memory(thief).position)
  end)

  it("gives no memory to an observer that has only now got awareness", function()
    guard.awareness = nil
    world:update(0.01)
    guard.awareness = {}
    world:update(0.01)
    assert.is_true(guard:sees(thief))
    assert.same({}, guard:memories())
  end)

  it("leaves it to noises to place a forgotten target", function()
    guard:forget()
    for y = 1, 2 do
      world:noise { position = { 8, y }, range = 20, source = thief }
      world:update(0.01)
      assert.equal("hearing", guard:memory(thief).sense)
      expect.vector({ 8, y }, guard:memory(thief).position)
    end
  end)
end)

describe("the greatest strength", function()
  it("is finite, and leaves the level a number", function()
    local world, guard, thief = awareness_fixture.new {
      range = 1,
      zones = { { name = "keen", range = 5, gain = 1e100, far_gain = 1e100 } },
      rule = function()
        return 1e100
      end,
    }
    thief.visibility = 1e100
    world:update(0)
    assert.equal(0, guard:memory(thief).level)
    assert.is_true(guard:explain(thief).strength < math.huge)
    world:update(0.01)
    assert.equal(1, guard:memory(thief).level)
  end)
end)
