local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"
local vec = perception.vec

describe("an agent", function()
  local world, guard, thief
  before_each(function()
    world, guard, thief = sight_fixture.new()
  end)

  it("has defaults", function()
    assert.same({ 0, 0, 0, 1 }, { thief.heading, thief.eye_height, thief.radius, thief.visibility })
    assert.same({ "default", true, false, {} }, { thief.layer, thief.enabled, thief.removed, thief.data })
    assert.same({}, { thief.team, thief.body, thief.vision })
    assert.not_equal(guard.data, thief.data)
    expect.vector({ 5, 0 }, thief.eye)
  end)

  it("reads back what it is given or set to", function()
    local fields = { position = vec(1, 2, 3), heading = 725, eye_height = 1.7, radius = 0.4, visibility = 0.25 }
    fields.layer, fields.team, fields.name, fields.enabled, fields.data = "player", "red", "Garrett", false, {}
    local made = world:add_agent(fields)
    for field, value in pairs(fields) do
      thief[field] = value
      assert.equal(value, thief[field])
      assert.equal(value, made[field])
    end
    thief.team = 2
    assert.equal(2, thief.team)
    thief.team = nil
    assert.is_nil(thief.team)
  end)

  it("reads back its vision and sight points", function()
    assert.same({ 10, 90 }, { guard.vision.range, guard.vision.fov })
    thief.sight_points = { { 1, 2, 3 } }
    assert.equal(1, #thief.sight_points)
    expect.vector({ 1, 2, 3 }, thief.sight_points[1])
  end)

  it("may tilt its forward, until a heading levels it", function()
    guard.forward = { 0, 3, 4 }
    expect.vector({ 0, 0.6, 0.8 }, guard.forward, 1e-15)
    assert.equal(90, guard.heading)
    guard.heading = 180
    expect.vector({ -1, 0, 0 }, guard.forward)
  end)

  it("takes its pose from a flat list, with many others", function()
    world:set_poses({ thief, guard }, { 1, 2, 3, -30, 4, 5, 6, 90 })
    assert.same({ 1, 2, 3, -30 }, { thief:pose() })
    assert.same({ 4, 5, 6, 90 }, { guard:pose() })
    expect.vector({ 0, 1 }, guard.forward)
  end)

  it("turns toward a point the short way, by at most a limit", function()
    guard.heading = 10
    guard:turn_toward({ 0, -5 }, 30)
    expect.vector({ perception.direction(-20):unpack() }, guard.forward, 1e-12)
    guard:turn_toward({ 0, -5 }, 500)
    expect.vector({ 0, -1 }, guard.forward, 1e-12)
    guard:turn_toward(thief)
    expect.vector({ 1, 0 }, guard.forward, 1e-12)
  end)

  it("keeps its heading when told to face where it stands", function()
    guard.heading = 40
    guard:turn_toward(guard)
    assert.equal(40, guard.heading)
  end)

  it("is listed oldest first, as the same handle", function()
    guard:remove()
    world:add_agent { name = "newcomer", position = { 0, 0 }, enabled = false }
    expect.names("thief newcomer", world:agents())
    assert.is_true(rawequal(thief, world:agents()[1]))
  end)

  it("is unseen and blind from the moment it is removed, but stays readable", function()
    thief.vision, guard.team = { range = 10 }, "guards"
    world:update(0.1)
    assert.is_true(guard:sees(thief) and thief:sees(guard))
    thief:remove()
    local newcomer = world:add_agent { position = { 6, 0 } }
    thief:remove()
    assert.same({ true, "thief", false }, { thief.removed, thief.name, newcomer.removed })
    expect.vector({ 5, 0 }, thief.position)
    assert.same({ false, false, false }, { guard:sees(thief), thief:sees(guard), guard:sees(newcomer) })
    assert.same({ false, false }, { guard:can_see(thief), world:team_sees("guards", thief) })
    assert.same(
      { {}, {}, {}, {} },
      { guard:visible_targets(), guard:seen_by(), thief:visible_targets(), thief:seen_by() }
    )
  end)
end)

describe("a body that was moved by hand", function()
  it("stays there until its agent's pose is set", function()
    local world = perception.world()
    local body = world:add_circle { radius = 1 }
    local agent = world:add_agent { position = { 1, 2 }, body = body }
    body.position, body.heading = { 7, 7 }, 30
    for field, value in pairs {
      name = "guard",
      data = {},
      eye_height = 2,
      sight_points = { { 0, 0, 1 } },
      radius = 1,
      visibility = 0.5,
      layer = "guards",
      team = "red",
      vision = { range = 1 },
      hearing = {},
      awareness = {},
      enabled = false,
    } do
      agent[field] = value
      assert.same({ field, 7, 30 }, { field, body.position.x, body.heading })
    end
    agent.heading = 90
    assert.same({ 1, 90 }, { body.position.x, body.heading })
  end)
end)
