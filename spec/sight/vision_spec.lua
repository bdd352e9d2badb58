local expect = require "spec.support.expect"
local sight_fixture = require "spec.support.sight_fixture"

describe("vision", function()
  local world, guard, thief
  before_each(function()
    world, guard, thief = sight_fixture.new()
  end)

  local function sees_at(position)
    return sight_fixture.sees_at(world, guard, thief, position)
  end

  it("includes the limits of its range and cone", function()
    assert.is_true(sees_at { 8, 6 })
    assert.is_false(sees_at { 8, 6.001 })
    assert.is_true(sees_at { 1, 1 })
    assert.is_false(sees_at { 1, 1.001 })
    assert.is_true(sees_at { 1, 0, 1 })
    assert.is_false(sees_at { 1, 0, 1.001 })
    assert.is_true(sees_at { 0, 0 })
  end)

  it("is all round by default, and may have no limit", function()
    guard.vision = { range = math.huge }
    assert.is_true(sees_at { -1e11, 0 })
  end)

  it("may be wider than 180 degrees", function()
    guard.vision = { range = 10, fov = 270 }
    assert.is_true(sees_at { -3, 4 })
    assert.is_false(sees_at { -4, 3 })
  end)

  it("follows a tilted forward", function()
    guard.forward = { 0, 0, -1 }
    assert.is_true(sees_at { 1, 1, -5 })
    assert.is_false(sees_at { 5, 0 })
  end)

  it("sees all round within peripheral_range, though not through walls", function()
    guard.vision = { range = 2, fov = 90, peripheral_range = 3 }
    assert.is_true(sees_at { -3, 0 })
    assert.is_false(sees_at { -3.1, 0 })
    world:add_wall { points = { -1, -1, -1, 1 } }
    assert.is_false(sees_at { -3, 0 })
  end)

  it("keeps a seen target out to lose_range, in the main cone only", function()
    guard.vision = { range = 10, fov = 90, lose_range = 15 }
    assert.is_false(sees_at { 12, 0 })
    assert.is_true(sees_at { 10, 0 })
    assert.is_true(sees_at { 15, 0 })
    assert.is_false(sees_at { 15.1, 0 })
    assert.is_false(sees_at { 12, 0 })
    assert.is_true(sees_at { 10, 0 })
    assert.is_false(sees_at { 0, 12 })
  end)

  it("raises a lose_range under range to range", function()
    guard.vision = { range = 10, lose_range = 5 }
    assert.is_true(sees_at { 10, 0 })
    assert.is_true(sees_at { 10, 0 })
  end)

  it("looks only for its targets", function()
    guard.vision = { range = 10, targets = "player" }
    assert.is_false(sees_at { 5, 0 })
    thief.layer = "player"
    assert.is_true(sees_at { 5, 0 })
  end)

  it("is blocked only by blocked_by", function()
    guard.vision = { range = 10, blocked_by = { "stone" } }
    local wall = world:add_wall { points = { 2, -1, 2, 1 } }
    assert.is_true(sees_at { 5, 0 })
    wall.layer = "stone"
    assert.is_false(sees_at { 5, 0 })
  end)

  it("passes over its own team unless it has allies, and never sees itself", function()
    guard.team, thief.team = 1, 1
    assert.is_false(sees_at { 5, 0 })
    guard.vision = { range = 10, allies = true }
    assert.is_true(sees_at { 5, 0 })
    assert.is_false(guard:sees(guard))
  end)

  it("misses only a target whose visibility is 0", function()
    thief.visibility = 0.001
    assert.is_true(sees_at { 5, 0 })
    thief.visibility = 0
    assert.is_false(sees_at { 5, 0 })
  end)

  it("answers as of the last look", function()
    assert.is_false(guard:sees(thief))
    world:update(0.1)
    thief.position = { -5, 0 }
    assert.is_true(guard:sees(thief))
    expect.names("thief", guard:visible_targets())
    expect.names("guard", thief:seen_by())
  end)

  it("sees 50 targets at once, and lists them oldest first", function()
    for i = 2, 50 do
      world:add_agent { name = "t" .. i, position = { 9 - i / 10, 0 } }
    end
    world:update(0.1)
    local targets = guard:visible_targets()
    assert.equal(50, #targets)
    assert.equal("guard " .. expect.names_of(targets), expect.names_of(world:agents()))
  end)

  it("refills lists, dropping what was in them", function()
    world:update(0.1)
    local targets, observers = { 1, 2, 3 }, { 1, 2, 3 }
    assert.equal(targets, guard:visible_targets(targets))
    assert.equal(observers, thief:seen_by(observers))
    assert.same({ { thief }, { guard } }, { targets, observers })
  end)

  it("is shared by a team, which also knows its own members", function()
    guard.team, thief.team = "guards", "thieves"
    world:update(0.1)
    assert.is_true(world:team_sees("guards", thief))
    assert.is_true(world:team_sees("thieves", thief))
    assert.is_false(world:team_sees("thieves", guard))
    assert.is_false(world:team_sees("nobody", thief))
  end)

  describe("through can_see", function()
    it("looks at a point now, by its zones and blocked_by", function()
      guard.vision = { range = 10, fov = 90, peripheral_range = 2, blocked_by = "stone" }
      local wall = world:add_wall { points = { 3, -1, 3, 1 } }
      assert.same({ true, true }, { guard:can_see { 10, 0 }, guard:can_see { -2, 0 } })
      assert.same({ false, false }, { guard:can_see { 11, 0 }, guard:can_see { -3, 0 } })
      wall.layer = "stone"
      assert.is_false(guard:can_see { 10, 0 })
    end)

    it("records nothing", function()
      assert.is_true(guard:can_see(thief))
      assert.is_false(guard:sees(thief))
    end)

    it("is false without vision, or for a disabled target", function()
      assert.is_false(thief:can_see { 6, 0 })
      thief.enabled = false
      assert.is_false(guard:can_see(thief))
    end)
  end)
end)
