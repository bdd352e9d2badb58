local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local sight_fixture = require "spec.support.sight_fixture"

describe("a rule", function()
  local world, guard, thief, rule
  before_each(function()
    world, guard, thief = sight_fixture.new {
      range = 10,
      fov = 90,
      peripheral_range = 2,
      rule = function(...)
        return rule(...)
      end,
    }
  end)

  local function update()
    world:update(0.1)
  end

  local function sighting_at(position)
    local copy = {}
    rule = function(observer, target, sighting)
      copy.observer, copy.target = observer, target
      for _, field in ipairs { "distance", "angle", "zone", "exposure", "strength" } do
        copy[field] = sighting[field]
      end
    end
    sight_fixture.sees_at(world, guard, thief, position)
    return copy
  end

  it("is given the observer, the target and the sighting from eye to eye", function()
    guard.eye_height, thief.eye_height = 1, 4
    local sighting = sighting_at { 4, 0 }
    assert.near(math.deg(math.atan(3 / 4)), sighting.angle, 1e-12)
    sighting.angle = nil
    assert.same({ observer = guard, target = thief, distance = 5, zone = "main", exposure = 1, strength = 1 }, sighting)
  end)

  it("is told of the peripheral zone", function()
    local sighting = sighting_at { -1, 0 }
    assert.same({ "peripheral", 180 }, { sighting.zone, sighting.angle })
  end)

  it("is told the share of points that count, and a strength scaled by visibility", function()
    world:add_wall { points = { 3, 0.3, 3, 9 } }
    thief.sight_points, thief.visibility = { { 0, 0 }, { 0, -1 }, { 0, 2 }, { 20, 0 } }, 0.5
    local sighting = sighting_at { 5, 0 }
    assert.same({ 5, 0.5, 0.25 }, { sighting.distance, sighting.exposure, sighting.strength })
    thief.sight_points, thief.radius = nil, 1
    assert.near(2 / 3, sighting_at({ 5, 0 }).exposure, 1e-12)
  end)

  it("decides by what it returns", function()
    local cases = { { false, 0 }, { true, 0.01 }, { false, false }, { true, true }, { true, nil }, { true, 3 } }
    for _, case in ipairs(cases) do
      rule = function()
        return case[2]
      end
      update()
      assert.equal(case[1], guard:sees(thief), tostring(case[2]))
    end
  end)

  it("runs only for targets that pass the geometry, oldest first", function()
    world:add_wall { points = { 3, 1, 3, 9 } }
    for i, position in ipairs { { 50, 0 }, { 4, 0 }, { -5, 0 }, { 5, 4 }, { 9, -1 } } do
      world:add_agent { name = "t" .. i, position = position }
    end
    local asked = {}
    rule = function(_, target, sighting)
      asked[#asked + 1] = target
      assert.equal(target.position:length(), sighting.distance)
      sighting.distance = "scribbled on"
    end
    update()
    expect.names("thief t2 t5", asked)
  end)

  it("may query the world", function()
    local rat = world:add_agent { name = "rat", position = { 6, 0 } }
    world:add_wall { points = { 8, -1, 8, 1 } }
    rule = function(observer, target)
      assert.is_true(observer:can_see(target) and world:line_of_sight(observer, target))
      assert.equal(3, #world:agents_within(target, 100))
      return world:raycast(target, { 1, 0 }).distance == 2
    end
    update()
    assert.same({ rat }, guard:visible_targets())
  end)

  it("may not change the world", function()
    local tiles = world:add_tiles { position = { 0, 20 }, cells = { "." } }
    for _, change in ipairs {
      "thief.position = { 1, 1 }",
      "thief:remove()",
      "thief:turn_toward { 0, 9 }",
      "world:set_poses({ thief }, { 1, 1, 0, 0 })",
      "world:add_agent { position = { 0, 0 } }",
      "world:add_sphere { radius = 1 }",
      "tiles.enabled = false",
      "tiles:set(1, 1, true)",
      "tiles:remove()",
      "world:update(0)",
    } do
      local chunk = assert((rawget(_G, "loadstring") or load)("local world, thief, tiles = ... " .. change, "=change"))
      rule = function()
        chunk(world, thief, tiles)
      end
      expect.error_with({ "change:1:" }, update)
    end
    assert.same({ 5, 0, 0, 0 }, { thief:pose() })
    assert.same({ 2, 1, true, false }, { #world:agents(), #world:obstacles(), tiles.enabled, tiles:get(1, 1) })
  end)

  it("leaves everything as it was when it raises an error", function()
    local rat = world:add_agent { name = "rat", position = { -5, 0 } }
    local bat = world:add_agent { name = "bat", position = { -5, 0 } }
    rule = function(_, target)
      assert(target ~= bat, "no bats")
    end
    update()
    local take = event_log.listen(world, { "leave", "enter" })
    thief.position, rat.position, bat.position = { -5, 0 }, { 5, 0 }, { 6, 0 }
    expect.error_with({ "no bats" }, update)
    assert.same({ { thief }, {} }, { guard:visible_targets(), take() })
    bat:remove()
    update()
    assert.same({ "leave guard thief", "enter guard rat" }, take())
  end)

  it("must return a number, a boolean or nothing", function()
    for _, result in ipairs { "yes", {}, 0 / 0, math.huge } do
      rule = function()
        return result
      end
      expect.error_with({ "rule" }, update)
      assert.is_false(guard:sees(thief))
    end
  end)
end)
