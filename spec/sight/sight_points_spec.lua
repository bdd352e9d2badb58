local expect = require "spec.support.expect"
local sight_fixture = require "spec.support.sight_fixture"

local world, guard, thief

local function is_seen()
  world:update(0.1)
  assert.equal(guard:sees(thief), guard:can_see(thief))
  return guard:sees(thief)
end

describe("where a target is seen:", function()
  before_each(function()
    world, guard, thief = sight_fixture.new()
  end)

  it("at its eye, from the observer's eye", function()
    world:add_wall { points = { 2.5, -1, 2.5, 1 }, height = 1 }
    guard.eye_height, thief.eye_height = 1.5, 0.5
    assert.is_false(is_seen())
    thief.eye_height = 0.6
    assert.is_true(is_seen())
  end)

  it("at sight points that turn with it, instead of its eye", function()
    world:add_wall { points = { 3, -9, 3, -0.5 } }
    thief.sight_points = { { 2, 0 } }
    thief.heading = 90
    assert.is_true(is_seen())
    thief.heading = -90
    assert.is_false(is_seen())
    thief.sight_points = nil
    assert.is_true(is_seen())
  end)

  it("at a sight point in range, though it stands far out of range", function()
    thief.position, thief.sight_points = { 500, 0 }, { { 0, 0 }, { -495, 0 } }
    assert.is_true(is_seen())
  end)

  it("at its sides, by its radius", function()
    world:add_circle { position = { 2.5, 0 }, radius = 0.3 }
    thief.radius = 0.5
    assert.is_false(is_seen())
    thief.radius = 1
    assert.is_true(is_seen())
  end)

  it("at a side that reaches into the cone", function()
    thief.position = { 4, 5 }
    assert.is_false(is_seen())
    thief.radius = 1
    assert.is_true(is_seen())
  end)

  it("not at a side that pokes through a wall", function()
    world:add_wall { points = { 0, -100, 0, 100 } }
    guard.position, guard.vision = { -1, -50 }, { range = 100 }
    thief.position, thief.radius = { 1, 0 }, 5
    assert.is_false(is_seen())
  end)

  it("even with a radius, from the same spot or from straight above", function()
    guard.vision, thief.radius = { range = 10 }, 1
    for _, position in ipairs { { 0, 0, 0 }, { 0, 0, -5 } } do
      thief.position = position
      assert.is_true(is_seen())
    end
  end)
end)

describe("a body", function()
  local body
  before_each(function()
    world, guard, thief = sight_fixture.new()
    body = world:add_box { size = { 2, 2 } }
    thief.body = body
  end)

  it("blocks neither its agent's being seen nor its looking", function()
    guard.body = world:add_circle { radius = 1 }
    assert.is_true(is_seen())
    assert.is_true(guard:can_see { 3, 0 })
  end)

  it("blocks the sight of anything else", function()
    local behind = world:add_agent { position = { 8, 0 } }
    world:update(0.1)
    assert.is_false(guard:sees(behind))
    assert.is_false(guard:can_see(thief.position))
    assert.same({ false, body }, { world:line_of_sight(guard, behind) })
  end)

  it("takes its agent's pose at once", function()
    assert.equal(body, thief.body)
    expect.vector({ 5, 0 }, body.position)
    world:set_poses({ thief }, { 0, 7, 0, 30 })
    assert.same({ thief.position, 30 }, { body.position, body.heading })
    assert.equal(body, world:raycast({ 0, 0 }, { 0, 1 }).obstacle)
    thief:turn_toward { 0, 9 }
    assert.near(90, body.heading, 1e-12)
  end)

  it("stays behind as a plain obstacle when let go", function()
    thief.body = nil
    assert.is_false(is_seen())
    thief.position = { 5, 5 }
    expect.vector({ 5, 0 }, body.position)
  end)

  it("outlasts its agent", function()
    thief:remove()
    assert.is_false(body.removed)
    assert.is_false(guard:can_see { 8, 0 })
  end)

  it("once removed, passes its part to no newcomer", function()
    body:remove()
    local newcomer = world:add_box { position = { 2, 0 }, size = { 1, 1 } }
    thief.position = { 6, 0 }
    assert.is_false(is_seen())
    expect.vector({ 2, 0 }, newcomer.position)
  end)
end)
