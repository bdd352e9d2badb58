local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

local function zone_and_strength(vision, position)
  local _, guard, thief = sight_fixture.new(vision)
  thief.position = position
  local found = guard:explain(thief)
  return found.visible and ("%s %g"):format(found.zone, found.strength) or found.reason
end

describe("zones", function()
  it("break a tie for main, then peripheral, then the listed order", function()
    local zones = { { name = "first", range = 9 }, { name = "second", range = 9 } }
    local vision = { range = 10, fov = 90, peripheral_range = 3, zones = zones }
    assert.equal("main 1", zone_and_strength(vision, { 2, 0 }))
    assert.equal("peripheral 1", zone_and_strength(vision, { -2, 0 }))
    assert.equal("first 1", zone_and_strength(vision, { -5, 0 }))
  end)

  it("inherit nothing from the main cone", function()
    local vision = { range = 4, fov = 10, far_gain = 0.1, zones = { { name = "wide", range = 20, gain = 2 } } }
    vision.vertical_fov = 5
    assert.equal("wide 2", zone_and_strength(vision, { -10, 0, 10 }))
  end)

  it("measure fov on the ground when there is a vertical_fov, limits included", function()
    assert.equal("outside_fov", zone_and_strength({ range = 10, fov = 90 }, { 3, 3, 1 }))
    assert.equal("main 1", zone_and_strength({ range = 10, fov = 90, vertical_fov = 90 }, { 3, 3, 1 }))
    assert.equal("main 1", zone_and_strength({ range = 10, fov = 90, vertical_fov = 90 }, { 3, 0, 3 }))
    assert.equal("outside_fov", zone_and_strength({ range = 10, fov = 90, vertical_fov = 90 }, { 3, 0, -3.1 }))
  end)

  it("do not fade over an endless range", function()
    assert.equal("main 1", zone_and_strength({ range = math.huge, far_gain = 0.5 }, { 100, 0 }))
  end)
end)

describe("extends", function()
  it("lays fields over a parent's, and clears one with false", function()
    local parent = perception.vision { range = 10, fov = 90, far_gain = 0.5 }
    local child = perception.vision { extends = parent, range = 20 }
    assert.equal("main 0.625", zone_and_strength(child, { 15, 0 }))
    assert.equal("outside_fov", zone_and_strength(child, { -15, 0 }))
    assert.equal("main 0.625", zone_and_strength({ extends = child, fov = false }, { -15, 0 }))
    assert.equal("out_of_range", zone_and_strength(parent, { 15, 0 }))
  end)

  it("takes only a profile of the same kind", function()
    expect.error_with({ "extends" }, function()
      perception.vision { range = 1, extends = perception.hearing {} }
    end)
  end)
end)

describe("the view of an agent with zones", function()
  local zones = { { name = "focus", range = 20, fov = 30 }, { name = "side", range = 5, fov = 200 } }
  local VISION = { range = 10, fov = 90, peripheral_range = 2, zones = zones }

  local function sector(range, degrees)
    return math.pi * range ^ 2 * degrees / 360
  end

  for _, method in ipairs { "exact", "rays" } do
    it("covers them all, or the one asked for, by " .. method, function()
      local _, guard = sight_fixture.new(VISION)
      local whole = sector(20, 30) + sector(10, 60) + sector(5, 110) + sector(2, 160)
      assert.near(whole, guard:view({ method = method }):area(), whole / 100)
      for zone, area in pairs { main = sector(10, 90), focus = sector(20, 30), side = sector(5, 200) } do
        assert.near(area, guard:view({ method = method, zone = zone }):area(), area / 100)
      end
    end)
  end

  it("holds what can_see sees, past see-through cover", function()
    local world, guard = sight_fixture.new(VISION)
    world:add_box { position = { 6, 1.3 }, size = { 1, 1 } }
    world:add_circle { position = { 3, -1 }, radius = 1, opacity = 0.9 }
    local view, inside = guard:view { tolerance = 1e-4 }, 0
    for x = -6.13, 22, 0.9 do
      for y = -8.07, 8, 0.9 do
        assert.equal(guard:can_see { x, y }, view:contains { x, y }, x .. ", " .. y)
        inside = inside + (view:contains { x, y } and 1 or 0)
      end
    end
    assert.is_true(inside > 100)
    assert.is_true(view:contains { 6, -2 })
  end)

  it("refuses a zone that the agent lacks", function()
    local _, guard = sight_fixture.new(VISION)
    expect.error_with({ "zone", "fcous" }, function()
      guard:view { zone = "fcous" }
    end)
  end)
end)
