local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"

local function ramp(gradient)
  return ground_fixtures.field(function(x)
    return gradient * x
  end)
end

local function spike(spike_x, spike_y, height)
  return ground_fixtures.field(function(x, y)
    return (x == spike_x and y == spike_y) and height or 0
  end)
end

-- "ok" or the reason, and the report. The building is 4 x 4 x 3 at (10, 10) unless the fields say otherwise.
local function judge(world, method, fields)
  fields = fields or {}
  fields.method, fields.position = method, fields.position or { 10, 10 }
  fields.size = fields.size or (not fields.radius and { 4, 4, 3 } or nil)
  local ok, report = world:can_place(fields)
  assert.equal(ok, report.reason == nil)
  assert.equal(ok and "nil" or "userdata", type(report.point))
  return report.reason or "ok", report
end

for _, method in ipairs { "exact", "probes" } do
  describe("can_place by " .. method, function()
    local function verdict(world, fields)
      return (judge(world, method, fields))
    end

    it("reports slope, step and mean height, and holds them to the limits", function()
      local world = ramp(0.5)
      for _, fields in ipairs { { max_slope = 30, max_step = 2 }, { radius = 2, max_step = 2 } } do
        local reason, report = judge(world, method, fields)
        assert.equal("ok", reason)
        expect.numbers({ 26.565051, 2, 5 }, { report.slope, report.step, report.height }, 1e-6)
      end
      assert.equal("slope", verdict(world, { max_slope = 20 }))
      assert.equal("step", verdict(world, { max_step = 1.999 }))
    end)

    it("accepts a ramp of each whole degree at that max_slope, and not at less", function()
      for degrees = 1, 89 do
        local world, rise = perception.world { axes = "z-up" }, 20 * math.tan(math.rad(degrees))
        world:add_terrain { heights = { { 0, rise }, { 0, rise } }, cell_size = 20 }
        assert.equal("ok", verdict(world, { max_slope = degrees }))
        assert.equal("slope", verdict(world, { max_slope = degrees - 1e-6 }))
      end
    end)

    it("refuses a footprint partly off the map, and says where", function()
      local world = ground_fixtures.field()
      local reason, report = judge(world, method, { position = { 20, 10 } })
      assert.equal("no_ground", reason)
      assert.is_true(report.point.x >= 20 and report.point.x <= 22 and math.abs(report.point.y - 10) <= 2)
      assert.equal("no_ground", verdict(world, { position = { 100, 100 } }))
      assert.equal("ok", verdict(world, { position = { 18, 2 } }))
      assert.equal("ok", verdict(world, { position = { 18, 2 }, radius = 2 }))
      assert.equal("no_ground", verdict(world, { position = { 18, 2 }, margin = 0.01 }))
    end)

    it("finds the step between two flat grounds", function()
      for _, kind in ipairs { "terrain", "box" } do
        local world = perception.world { axes = "z-up" }
        for _, position in ipairs { { 0, 5, 0 }, { 10, 5, 20 } } do
          if kind == "terrain" then
            world:add_terrain { heights = { { 0, 0 }, { 0, 0 } }, cell_size = 10, position = position }
          else
            world:add_box { size = { 10, 10, 1 }, position = { position[1] + 5, 10, position[3] }, layer = "ground" }
          end
        end
        local reason, report = judge(world, method, { max_step = 1, max_slope = 5 })
        assert.same({ "step", 20, 0 }, { reason, report.step, report.slope })
      end
    end)

    it("judges a turned building as turned", function()
      local world = spike(14, 7, 5)
      assert.equal("ok", verdict(world, { size = { 10, 2, 3 }, heading = 45, max_slope = 1 }))
      assert.equal("slope", verdict(world, { size = { 10, 2, 3 }, heading = -45, max_slope = 1 }))
    end)

    it("does not take a roof for ground", function()
      local world = ground_fixtures.field()
      local box = world:add_box { position = { 10, 10 }, size = { 8, 8, 5 } }
      local reason, report = judge(world, method, { position = { 10, 10, 5 } })
      assert.same({ "collision", box }, { reason, report.obstacle })
      reason, report = judge(world, method, { ground = "default" })
      assert.same({ "ok", 5 }, { reason, report.height })
    end)

    it("gives the first of no_ground, collision, slope and step", function()
      local world = ramp(1)
      local wall = world:add_wall { points = { 0, 10, 30, 10 } }
      assert.equal("no_ground", verdict(world, { position = { 20, 10 }, max_slope = 1, max_step = 1 }))
      assert.equal("collision", verdict(world, { max_slope = 1, max_step = 1 }))
      wall.enabled = false
      assert.equal("slope", verdict(world, { max_slope = 1, max_step = 1 }))
    end)

    it("widens the ground by margin, but not the collision", function()
      local world = spike(14, 10, 1)
      world:add_box { position = { 7, 10 }, size = { 2, 2, 2 } }
      assert.equal("ok", verdict(world, { max_slope = 5, margin = 0.5 }))
      assert.equal("slope", verdict(world, { max_slope = 5, margin = 1.5 }))
    end)

    it("reaches from the lowest ground to its height above the highest", function()
      local world = ramp(0.5)
      local box = world:add_box { size = { 1, 1, 1 } }
      for base, expected in pairs { [3] = "ok", [3.1] = "collision", [8.9] = "collision", [9] = "ok" } do
        box.position = { 10, 10, base }
        assert.equal(expected, verdict(world))
        local with_no_top = base == 3 and "ok" or "collision"
        assert.equal(with_no_top, verdict(world, { size = { 4, 4, 0 } }))
        assert.equal(with_no_top, verdict(world, { radius = 2 }))
      end
    end)

    it("collides with a mesh or other terrain that it overlaps, but not one that it touches", function()
      local world = ground_fixtures.field()
      local sheet = world:add_mesh(ground_fixtures.square(5, {}))
      for _, case in ipairs {
        { 10, 1, "collision" },
        { 16.9, 1, "collision" },
        { 17, 1, "ok" },
        { 10, 3, "ok" },
        { 10, 0, "ok" },
      } do
        sheet.position = { case[1], 10, case[2] }
        assert.equal(case[3], verdict(world))
      end
      sheet.position, sheet.heading = { 16, 16, 1 }, 45
      assert.same({ "ok", "ok" }, { verdict(world), verdict(world, { radius = 3.4 }) })
      assert.equal("collision", verdict(world, { radius = 3.6 }))
      sheet:remove()
      local rock = world:add_terrain { heights = { { 0, 0 }, { 0, 0 } }, cell_size = 20, layer = "rock" }
      assert.equal("ok", verdict(world))
      rock.position = { 0, 0, 50 }
      assert.equal("collision", verdict(world))
    end)

    it("heeds blocked_by and ignore", function()
      local world = ground_fixtures.field()
      local ghost = world:add_box { position = { 10, 10 }, size = { 1, 1, 1 }, layer = "building" }
      assert.equal("collision", verdict(world, { blocked_by = { "rock", "building" } }))
      assert.equal("ok", verdict(world, { blocked_by = { "rock", "ground" } }))
      assert.equal("ok", verdict(world, { ignore = ghost }))
    end)

    it("finds enabled agents of the given layers in the way, by their radius", function()
      local world = ground_fixtures.field()
      local unit = world:add_agent { position = { 13, 10 }, radius = 1.5, layer = "unit" }
      local reason, report = judge(world, method, { agents = "unit" })
      assert.same({ "collision", unit }, { reason, report.agent, report.obstacle })
      assert.same({ "ok", "ok" }, { verdict(world), verdict(world, { agents = "bird" }) })
      for _, case in ipairs {
        { 13, 10, 1, "ok" },
        { 13, 13, 1.4, "ok" },
        { 13, 13, 1.5, "collision" },
        { 11, 9, 0, "collision" },
      } do
        unit.position, unit.radius = { case[1], case[2] }, case[3]
        assert.equal(case[4], verdict(world, { agents = { "unit" } }))
      end
      assert.equal("ok", verdict(world, { agents = "unit", radius = 1.4 }))
      unit.enabled = false
      assert.equal("ok", verdict(world, { agents = "unit" }))
    end)

    it("takes a world with no ground for flat, at the site's height", function()
      local world = perception.world()
      local reason, report = judge(world, method, { position = { 1, 2, 7 }, max_slope = 0, max_step = 0 })
      assert.same({ "ok", 0, 0, 7 }, { reason, report.slope, report.step, report.height })
      world:add_mesh(ground_fixtures.square(1, { position = { 99, 99 } }))
      assert.equal("no_ground", verdict(world))
    end)
  end)
end

describe("can_place", function()
  it("finds by default a spike or a ditch between the probes", function()
    for _, height in ipairs { 3, -3 } do
      local world = spike(10, 10, height)
      assert.equal("ok", (judge(world, "probes", { max_slope = 10 })))
      local reason, report = judge(world, nil, { max_slope = 10 })
      assert.same({ "slope", 3 }, { reason, report.step })
      assert.is_true(math.abs(report.point.x - 10) <= 1 and math.abs(report.point.y - 10) <= 1)
      assert.is_nil(report.probes)
    end
  end)

  it("does not judge a face that the footprint only touches", function()
    assert.equal("ok", (judge(spike(13, 10, 5), "exact", { max_slope = 0 })))
    assert.equal("ok", (judge(spike(13, 10, 5), "exact", { radius = 2, max_slope = 0 })))
  end)

  it("finds a gap between grounds, even where others lie over each other", function()
    local world = perception.world { axes = "z-up" }
    for _, x in ipairs { 5.5, 5.5, 15.75 } do
      world:add_mesh(ground_fixtures.square(5, { position = { x, 10 }, layer = "ground" }))
    end
    local reason, report = judge(world, "exact")
    assert.equal("no_ground", reason)
    assert.is_true(report.point.x >= 10.5 and report.point.x <= 10.75)
    assert.equal("ok", (judge(world, "probes")))
    world:add_mesh(ground_fixtures.square(3, { position = { 10, 10 }, layer = "ground", heading = 10 }))
    assert.equal("ok", (judge(world, "exact")))
  end)

  describe("over a game's raycast", function()
    local world, rays
    before_each(function()
      rays = {}
      world = perception.world {
        axes = "y-up",
        raycast = function(origin, direction, range) -- the ramp y = x / 2, as far as x = 20
          rays[#rays + 1] = { origin.y, direction.x, direction.y, direction.z, range }
          if origin.x <= 20 then
            return origin.y - origin.x / 2, perception.vec(-1, 2, 0):normalized()
          end
        end,
      }
    end)

    it("probes by default, from reach above to as far below", function()
      local reason, report = judge(world, nil, { position = { 10, 5, 0 }, size = { 4, 3, 6 }, max_slope = 20 })
      assert.equal("slope", reason)
      expect.numbers({ 26.565051, 2, 5 }, { report.slope, report.step, report.height }, 1e-6)
      assert.same({ 8, 8, { 105, 0, -1, 0, 200 } }, { #rays, #report.probes, rays[1] })
      assert.is_nil(report.probes[1].obstacle)
      assert.equal("ok", (judge(world, nil, { position = { 10, 5, 0 }, reach = 7 })))
      assert.same({ 12, 0, -1, 0, 14 }, rays[16])
    end)

    it("has no ground where a probe misses", function()
      assert.equal("no_ground", (judge(world, nil, { position = { 19, 5, 0 } })))
    end)

    it("passes on its error", function()
      world = perception.world {
        raycast = function()
          error "no physics"
        end,
      }
      expect.error_with({ "no physics" }, function()
        judge(world)
      end)
    end)
  end)
end)

describe("can_place on a heap of spheres", function()
  for _, spread in ipairs { 3, 0.001 } do
    it(("finds the mean height that samples do, when they lie within %g"):format(spread), function()
      local random, world = Random.new(3), perception.world { axes = "z-up" }
      world:add_box { position = { 0, 0, -1 }, size = { 40, 40, 1 }, layer = "ground" }
      for _ = 1, 12 do
        local position = { random:real(-spread, spread), random:real(-spread, spread), 0 }
        world:add_sphere { position = position, radius = 2, layer = "ground" }
      end
      local sum = 0
      for x = 0.5, 100 do
        for y = 0.5, 100 do
          sum = sum + world:ground_at({ x * 0.06 - 3, y * 0.06 - 3 }).point.z
        end
      end
      local _, report = world:can_place { position = { 0, 0 }, size = { 6, 6, 1 } }
      assert.near(sum / 100 ^ 2, report.height, 0.01)
      assert.near(2, report.step, 1e-6)
    end)
  end
end)

describe("can_place on many planks that cross", function()
  it("finds the mean height that their areas give", function()
    local world = perception.world { axes = "z-up" }
    world:add_box { position = { 0, 0, -1 }, size = { 40, 40, 1 }, layer = "ground" }
    for place = -9.5, 9.5 do
      world:add_box { position = { place, 0 }, size = { 0.25, 40, 1 }, layer = "ground" }
      world:add_box { position = { 0, place }, size = { 40, 0.25, 2 }, layer = "ground" }
    end
    local ok, report = world:can_place { position = { 0, 0 }, size = { 20, 20, 1 } }
    assert.same({ true, 2 }, { ok, report.step })
    assert.near(0.25 * 2 + 0.75 * 0.25, report.height, 1e-9)
  end)

  it("finds it when they all cross at one place", function()
    local world, count, half_width, radius = perception.world { axes = "z-up" }, 70, 0.05, 30
    world:add_box { position = { 0, 0, -1 }, size = { 100, 100, 1 }, layer = "ground" }
    for index = 1, count do
      world:add_box { size = { 100, 2 * half_width, 1 }, heading = 180 * index / count, layer = "ground" }
    end
    local covered = 0
    for ring = 0.005, radius, 0.01 do
      covered = covered + math.min(4 * count * math.asin(math.min(half_width / ring, 1)), 2 * math.pi) * ring * 0.01
    end
    local _, report = world:can_place { position = { 0, 0 }, radius = radius }
    assert.near(covered / (math.pi * radius ^ 2), report.height, 1e-5)
  end)
end)

describe("can_place, whatever the index holds", function()
  local function report_of(world)
    return select(2, world:can_place { position = { 13, 8 }, size = { 3, 1, 1 }, heading = 30 })
  end

  it("is not swayed by a wall of the ground's layer that passes nearby", function()
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = { { 0, -9, -18 }, { -25, -9, -8 }, { -7, -22, -11 } }, cell_size = 11 }
    local before = report_of(world)
    world:add_wall { points = { -900, -800, 900, 1000 }, layer = "ground" }
    assert.same(before, report_of(world))
  end)

  it("is not swayed by a query made while something was far away", function()
    local world = perception.world { axes = "z-up" }
    world:add_sphere { position = { 13, 8 }, radius = 1.2, layer = "ground" }
    world:add_box { position = { 13, 8, -1 }, size = { 40, 40, 1 }, layer = "ground" }
    for x = 12, 15 do
      world:add_sphere { position = { x, 11 }, radius = 0.5, layer = "ground" }
    end
    local before, stray = report_of(world), world:add_circle { position = { 1e12, 0 }, radius = 1 }
    world:ground_at { 0, 0 }
    stray:remove()
    assert.same(before, report_of(world))
  end)
end)
