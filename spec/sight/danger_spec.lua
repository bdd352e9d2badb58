local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"

describe("danger", function()
  local world, guard, thief, torch

  before_each(function()
    world = perception.world { ambient = 0.5 }
    guard = world:add_agent { name = "guard", vision = { range = 10, fov = 90, far_gain = 0.5 } }
    thief = world:add_agent { name = "thief", position = { -20, 3 }, body = world:add_circle { radius = 0.5 } }
    torch = world:add_light { follows = thief, range = 2, enabled = false }
  end)

  local function assert_thief_is_home()
    for _, thing in ipairs { thief, thief.body, torch } do
      expect.vector({ -20, 3 }, thing.position)
    end
    assert.is_false((world:line_of_sight({ -20, 0 }, { -20, 6 })))
    assert.is_true((world:line_of_sight({ 5, -3 }, { 5, 3 })))
    expect.names("thief", world:agents_within({ -20, 3 }, 1))
  end

  it("is the greatest strength and its observer, the oldest of equals; or just 0", function()
    world:add_agent { position = { 10, 0 }, vision = { range = 10, far_gain = 0.5 } }
    assert.same({ 0.375, guard }, { world:danger(thief, { 5, 0 }) })
    assert.same({ 0.4375, world:agents()[3] }, { world:danger(thief, { 7.5, 0 }) })
    assert.same({ 0 }, { world:danger(thief, { -5, 0 }) })
    assert_thief_is_home()
  end)

  it("takes along a light that follows the target", function()
    torch.enabled = true
    assert.equal(0.75, (world:danger(thief, { 5, 0 })))
    assert.equal(1, world:light_at(thief))
    assert.equal(0.5, world:light_at { 5, 0 })
  end)

  it("is for a target not yet seen, and ignores max_targets", function()
    guard.vision = { range = 10, lose_range = 15, max_targets = 1 }
    thief.position = { 9, 0 }
    world:update(0.1)
    assert.equal(0, (world:danger(thief, { 12, 0 })))
    assert.is_true(guard:sees(thief))
    world:add_agent { position = { 0, 1 } }
    assert.equal(0.5, (world:danger(thief, { 5, 0 })))
  end)

  it("is 0 for an ally, for itself, and when too faint, disabled or removed", function()
    assert.equal(0, (world:danger(guard, { 1, 0 })))
    for _, change in ipairs {
      { guard, "enabled", false, true },
      { thief, "enabled", false, true },
      { thief, "visibility", 0, 1 },
      { guard, "vision", { range = 10, min_strength = 0.5 }, guard.vision },
      { guard, "team", "red" },
    } do
      thief.team, change[1][change[2]] = "red", change[3]
      assert.same({ 0 }, { world:danger(thief, { 5, 0 }) })
      change[1][change[2]] = change[4]
      assert.equal(0.375, (world:danger(thief, { 5, 0 })))
    end
    thief:remove()
    assert.same({ 0 }, { world:danger(thief, { 5, 0 }) })
  end)

  it("shows a rule the target, its body and its light at the point", function()
    torch.enabled = true
    guard.vision = {
      range = 10,
      rule = function(_, target)
        expect.vector({ 5, 0 }, target.position)
        expect.vector({ 5, 0 }, target.eye)
        assert.equal(target.body, select(2, world:line_of_sight({ 5, -3 }, { 5, 3 })))
        assert.is_true((world:line_of_sight({ -20, 0 }, { -20, 6 })))
        assert.equal(1, world:light_at(target))
        expect.names("thief", world:agents_within({ 5, 0 }, 1))
        assert.is_false(pcall(target.remove, target))
        return 3
      end,
    }
    assert.equal(3, (world:danger(thief, { 5, 0 })))
    assert_thief_is_home()
  end)

  it("puts everything back when a rule raises, or recurses without end", function()
    guard.vision = { range = 10, rule = error }
    assert.is_false(pcall(world.danger, world, thief, { 5, 0 }))
    assert_thief_is_home()
    guard.vision = {
      range = 10,
      rule = function(_, target)
        return (world:danger(target, target.position + perception.vec(0.01, 0)))
      end,
    }
    expect.error_with({ "nested more than 32" }, function()
      world:danger(thief, { 5, 0 })
    end)
    assert_thief_is_home()
  end)

  it("puts back a body that was moved on its own", function()
    thief.body.position, thief.body.heading = { 7, 7 }, 40
    world:danger(thief, { 5, 0 })
    expect.vector({ 7, 7 }, thief.body.position)
    assert.equal(40, thief.body.heading)
  end)

  it("names a bad argument", function()
    expect.error_with({ "danger", "'target'" }, function()
      world:danger({ 5, 0 }, thief)
    end)
    expect.error_with({ "danger", "'point'" }, function()
      world:danger(thief)
    end)
    expect.error_with({ "danger", "'target'" }, function()
      perception.world():danger(thief, { 5, 0 })
    end)
  end)
end)

-- The level keeps growing, so that some calls come while its obstacles are moving to new grids.
local function play(asks)
  local random, side, log = Random.new(7), Random.new(8), {}
  local world, is_asking, asked = perception.world { ambient = 0.2 }, false, 0
  local function place(dice, spread)
    return { dice:real(-spread, spread), dice:real(-spread, spread) }
  end
  local function ask()
    if asks and not is_asking then
      is_asking, asked = true, asked + 1
      world:danger(side:pick(world:agents()), place(side, side:pick { 15, 15, 1e9 }))
      is_asking = false
    end
  end
  local function rule(observer, target, sighting)
    ask()
    if not is_asking then
      log[#log + 1] = ("%s %s %.17g"):format(observer.name, target.name, sighting.strength)
    end
  end
  local vision = perception.vision { range = 12, fov = 140, lose_range = 15, rule = rule }
  for i = 1, 30 do
    local body = world:add_box { size = { 1, 2 }, opacity = random:pick { 1, 0.5 } }
    local agent = world:add_agent { name = "a" .. i, vision = vision, body = body, radius = 0.3 }
    world:add_light { follows = agent, range = 6, fov = 120, brightness = 0.3 }
  end
  world:on("enter", function(observer, target)
    ask()
    log[#log + 1] = ("enter %s %s %d"):format(observer.name, target.name, #world:agents_within(target, 5))
  end)
  for round = 1, 8 do
    for _ = 1, 40 * round do
      world:add_circle { position = place(random, 30 * round), radius = 0.3 }
    end
    for _, agent in ipairs(world:agents()) do
      agent.position, agent.heading = place(random, 15), random:real(0, 360)
    end
    world:update(0.1)
  end
  return log, asked
end

it("danger, asked from every rule and handler, changes nothing that an update finds", function()
  local log, asked = play(true)
  assert.is_true(asked > 300)
  assert.same(play(false), log)
end)
