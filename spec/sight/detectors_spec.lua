local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

describe("a zone's targets", function()
  local DETECTOR = { range = 10, targets = "unit", zones = { { name = "sonar", range = 3, targets = { "cloaked" } } } }

  it("take the place of the vision's, in that zone alone", function()
    local world, guard, thief = sight_fixture.new(DETECTOR)
    thief.layer = "cloaked"
    assert.is_false(sight_fixture.sees_at(world, guard, thief, { 5, 0 }))
    assert.equal("out_of_range", guard:explain(thief).reason)
    assert.matches('for layer "cloaked", that of zone "sonar", is 3', tostring(guard:explain(thief)))
    assert.is_true(guard:can_see(thief))
    assert.is_true(sight_fixture.sees_at(world, guard, thief, { 3, 0 }))
    assert.equal("sonar", guard:explain(thief).zone)
    assert.equal(0, world:danger(thief, { 4, 0 }))
    thief.layer = "bird"
    assert.equal("filtered", guard:explain(thief).reason)
  end)

  it("are checked by world:check", function()
    local world, _, thief = sight_fixture.new(DETECTOR)
    thief.layer = "unit"
    assert.equal(1, #world:check())
    assert.matches("cloaked", world:check()[1])
  end)

  it("are copied, and must be layers", function()
    local zone = { range = 1, targets = { "cloaked" } }
    local vision = perception.vision { range = 2, zones = { zone } }
    zone.targets[1], vision.zones[1].targets[1] = 7, 7
    assert.same({ "cloaked" }, perception.vision({ extends = vision }).zones[1].targets)
    expect.error_with({ "zones[1].targets" }, function()
      perception.vision { range = 2, zones = { zone } }
    end)
  end)
end)

describe("ignore_height", function()
  it("measures ranges and gains on the ground, and leaves `distance` alone", function()
    local world, plane, tank = sight_fixture.new { range = 10, far_gain = 0, ignore_height = true }
    plane.position = { 0, 0, 12 }
    assert.is_true(sight_fixture.sees_at(world, plane, tank, { 5, 0 }))
    assert.same({ 0.5, 13 }, { plane:explain(tank).strength, plane:explain(tank).distance })
    assert.is_true(plane:can_see { 10, 0 })
    assert.same({ 0.25, plane }, { world:danger(tank, { 0, 7.5 }) })
    assert.near(100 * math.pi, plane:view({ target_height = -12 }):area(), 0.1)
    assert.is_false(sight_fixture.sees_at(world, plane, tank, { 11, 0 }))
    assert.matches("11 away on the ground", tostring(plane:explain(tank)))
    assert.is_false(perception.vision({ range = 1 }).ignore_height)
  end)
end)

describe("team_sees with a list", function()
  it("asks whether any of the teams does", function()
    local world, guard, thief = sight_fixture.new()
    guard.team, thief.team = "red", 2
    world:update(0.1)
    assert.is_true(world:team_sees({ "blue", "red" }, thief))
    assert.is_true(world:team_sees({ 2 }, thief))
    assert.is_false(world:team_sees({ "blue", 2 }, guard))
    assert.is_false(world:team_sees({}, thief))
    expect.error_with({ "team[2]" }, function()
      world:team_sees({ "red", true }, thief)
    end)
  end)
end)
