local expect = require "spec.support.expect"
local perception = require "perception"

describe("a light", function()
  local world
  before_each(function()
    world = perception.world { ambient = 0.125 }
  end)

  local function assert_light(expected, point)
    assert.near(expected, world:light_at(point), 1e-12)
  end

  it("falls evenly to far_gain at its range, and adds to the ambient light up to 1", function()
    local lamp = world:add_light { range = 8, brightness = 0.5 }
    assert_light(0.625, { 0, 0 })
    assert_light(0.375, { 0, 4 })
    assert_light(0.125, { 8, 0 })
    lamp.far_gain = 0.5
    assert_light(0.375, { 8, 0 })
    assert_light(0.125, { 8.001, 0 })
    world:add_light { range = math.huge, brightness = 0.75 }
    assert_light(1, { 0, 4 })
    assert_light(0.875, { 1e12, -1e12 })
  end)

  it("casts shadows by its own layers, and lights its own position even inside a solid", function()
    local lamp = world:add_light { range = 100, far_gain = 1, brightness = 0.5 }
    world:add_wall { points = { 2, -1, 2, 1 }, layer = "fence" }
    world:add_circle { position = { -3, 0 }, radius = 1, opacity = 0.5 }
    assert_light(0.125, { 4, 0 })
    assert_light(0.375, { -6, 0 })
    lamp.blocked_by = "default"
    assert_light(0.625, { 4, 0 })
    world:add_box { size = { 1, 1 } }
    assert_light(0.625, { 0, 0 })
    assert_light(0.125, { 0.1, 0 })
  end)

  it("follows an agent's eye, shines through its body, and is off while the agent is", function()
    local guard = world:add_agent { eye_height = 2, body = world:add_circle { radius = 0.5 } }
    local torch = world:add_light { follows = guard, range = 10, fov = 30, vertical_fov = 180, far_gain = 1 }
    assert_light(1, { 1, 0 })
    guard.position, guard.heading = { 20, 0 }, 180
    assert_light(0.125, { 1, 0 })
    assert_light(1, { 15, 0 })
    expect.vector({ 20, 0, 2 }, torch.position)
    assert.equal(180, torch.heading)
    guard.enabled = false
    assert_light(0.125, { 15, 0 })
    guard.enabled = true
    guard:remove()
    assert_light(0.125, { 15, 0 })
    assert.equal(guard, torch.follows)
  end)

  it("stays where it is when its agent lets go", function()
    local guard = world:add_agent { position = { 3, 4 }, heading = 90 }
    local torch = world:add_light { follows = guard, range = 2 }
    expect.error_with({ "'position'", "follows an agent" }, function()
      torch.position = { 0, 0 }
    end)
    torch.follows = nil
    guard.position = { 50, 50 }
    expect.vector({ 3, 4 }, torch.position)
    assert_light(1, { 3, 4 })
  end)

  it("reads back its fields, also once it is removed", function()
    local lamp = world:add_light { name = "lamp", range = 3, blocked_by = "stone", forward = { 0, 0, -2 } }
    local other = world:add_light { range = 1 }
    expect.names("lamp", { world:lights()[1] })
    lamp:remove()
    for _ = 1, 200 do
      world:add_light({ range = 1 }):remove()
      collectgarbage "step"
    end
    assert.same({ other }, world:lights())
    assert.same({ true, 3, 360, 1, 0 }, { lamp.removed, lamp.range, lamp.fov, lamp.brightness, lamp.far_gain })
    assert.same({ "stone" }, lamp.blocked_by)
    assert.same({}, { other.blocked_by, other.vertical_fov, other.follows })
    expect.vector({ 0, 0, -1 }, lamp.forward)
    assert.equal('light "lamp" and light #2', tostring(lamp) .. " and " .. tostring(other))
    expect.error_with({ 'light "lamp" has been removed' }, function()
      lamp.range = 4
    end)
  end)

  it("has the view and the scan of an agent with its cone", function()
    world:add_box { position = { 4, 1 }, size = { 1, 1, 1.5 } }
    local guard = world:add_agent { eye_height = 1, heading = 10, vision = { range = 9, fov = 80 } }
    guard.body = world:add_circle { radius = 0.4 }
    local torch = world:add_light { follows = guard, range = 9, fov = 80 }
    assert.same(guard:view():polygon(), torch:view():polygon())
    assert.same(guard:view({ height = 2 }):polygon(), torch:view({ height = 2 }):polygon())
    assert.same(guard:scan { rays = 32 }, torch:scan { rays = 32 })
    torch.enabled = false
    assert.is_false(torch:view():contains { 1, 0 })
  end)

  it("asks the game's raycast, and names its agent and the target", function()
    local asked
    world = perception.world {
      ambient = 0,
      raycast = function(_, direction, _, observer, target)
        asked = { observer, target }
        return direction.x > 0 and 1 or nil
      end,
    }
    local guard, thief = world:add_agent {}, world:add_agent { position = { -5, 0 } }
    world:add_light { follows = guard, range = 10 }
    assert_light(0, { 5, 0 })
    assert_light(0.5, thief)
    assert.is_true(asked[1] == guard and asked[2] == thief)
  end)

  it("is found among hundreds, however they have moved", function()
    local lamps = {}
    for i = 1, 300 do
      lamps[i] = world:add_light { position = { i % 20 * 10, math.floor(i / 20) * 10 }, range = 4, brightness = 0.5 }
    end
    for round = 1, 6 do
      for i, lamp in ipairs(lamps) do
        local before = lamp.position
        lamp.position = { i * 37 % 307 * 10, round * 1000 }
        assert_light(0.375, lamp.position + perception.vec(0, 2))
        assert_light(0.125, before)
      end
    end
  end)

  it("is named by world:check if it is buried, names a layer that nothing has, or can add nothing", function()
    world:add_box { name = "pillar", size = { 2, 2 } }
    world:add_light { name = "fine", position = { 5, 0 }, range = 3 }
    assert.same({}, world:check())
    world:add_light { name = "buried", range = 3 }
    world:add_light { name = "typo", range = 3, blocked_by = "wal" }
    world.ambient = 1
    local found = world:check()
    assert.equal(3, #found)
    assert.matches("'ambient' is 1", found[1])
    assert.matches('^light "buried": it is inside box "pillar"', found[2])
    assert.matches('^light "typo".*"wal"', found[3])
  end)

  it("refuses bad fields, and says which", function()
    local guard = world:add_agent {}
    for words, fields in pairs {
      ["'range'"] = {},
      ["'brightness'"] = { range = 1, brightness = -1 },
      ["'fov'"] = { range = 1, fov = 400 },
      ["not both"] = { range = 1, heading = 0, forward = { 1, 0 } },
      ["follows an agent"] = { range = 1, follows = guard, heading = 0 },
      ["another world"] = { range = 1, follows = perception.world():add_agent {} },
    } do
      expect.error_with({ "add_light", words }, function()
        world:add_light(fields)
      end)
    end
    assert.same({}, world:lights())
  end)
end)

describe("ambient light", function()
  it("is 1 until it is set, in each world on its own", function()
    local day, night = perception.world(), perception.world { ambient = 0.25 }
    assert.same({ 1, 0.25 }, { day.ambient, night.ambient })
    day.ambient = 0.5
    assert.same({ 0.5, 0.25, 1 }, { day:light_at { 0, 0 }, night:light_at { 0, 0 }, perception.world().ambient })
    assert.is_nil(night.no_such_method)
  end)

  it("must be from 0 to 1, and is the only field of a world", function()
    local world = perception.world { ambient = 0.25 }
    expect.error_with({ "'ambient'", "from 0 to 1" }, function()
      world.ambient = 1.5
    end)
    expect.error_with({ "ambiant", "ambient" }, function()
      world.ambiant = 1
    end)
    assert.equal(0.25, world.ambient)
  end)
end)

describe("sight in the dark", function()
  local world, guard, thief
  before_each(function()
    world = perception.world { ambient = 0.125 }
    guard = world:add_agent { name = "guard", vision = { range = 20, min_strength = 0.2 } }
    thief = world:add_agent { name = "thief", position = { 10, 0 } }
  end)

  it("misses a target in a shadow, and sees it by a lamp", function()
    world:update(1)
    local found = guard:explain(thief)
    assert.same({ false, "too_dark", 0.125 }, { guard:sees(thief), found.reason, found.light })
    assert.matches("in light 0.125.*In full light it would be", tostring(found))
    assert.is_true(guard:can_see(thief))
    world:add_light { position = { 10, 2 }, range = 4 }
    world:update(1)
    assert.is_true(guard:sees(thief))
    assert.equal(0.625, guard:explain(thief).strength)
  end)

  it("is too faint, not too dark, where light would not help", function()
    guard.vision = {
      extends = guard.vision,
      rule = function(_, _, sighting)
        return sighting.light
      end,
    }
    assert.equal("too_faint", guard:explain(thief).reason)
  end)

  it("chooses the best zone for the light that there is", function()
    guard.vision = { range = 20, zones = { { name = "goggles", range = 12, gain = 0.5, dark_gain = 1 } } }
    assert.same({ "goggles", 0.5 }, { guard:explain(thief).zone, guard:explain(thief).strength })
    world.ambient = 0.75
    assert.same({ "main", 0.75 }, { guard:explain(thief).zone, guard:explain(thief).strength })
  end)

  it("lights side points as the eye, and leaves them out of the light on the target", function()
    thief.eye_height, thief.radius, thief.sight_points = 2, 0.5, { { 0, 0, 0 } }
    thief.body = world:add_circle { radius = 0.3 }
    world:add_light { position = { 10, 0, 2.25 }, range = 0.5 }
    assert.equal(0.125, world:light_at(thief))
    assert.near((0.125 + 2 * 0.625) / 3, guard:explain(thief).strength, 1e-12)
  end)

  it("works out the light on a target once in an update, and only if someone may see it", function()
    local lit = {}
    world = perception.world {
      ambient = 0,
      raycast = function(_, _, _, observer, target)
        lit[#lit + 1] = not observer and target or nil
      end,
    }
    world:add_light { position = { 0, 5 }, range = 100 }
    for y = 1, 3 do
      world:add_agent { position = { 0, y }, team = "guards", vision = { range = 20 } }
    end
    world:add_agent { name = "near", position = { 10, 0 } }
    world:add_agent { name = "far", position = { 30, 0 } }
    world:update(1)
    expect.names("near", lit)
  end)
end)
