local outline = require "spec.support.outline"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

local ORIGIN = { 0, 0 }

-- A chord that strays by `tolerance` loses less than that much times the length of its arc.
-- The rest allows for the cone's edges, which forgive 1e-9 degrees.
local function expect_area(expected, view, arc_length, tolerance)
  assert.near(expected, view:area(), (arc_length or 0) * (tolerance or 0) + 1e-6)
end

describe("an exact view in the open", function()
  it("does not fold over past 180 degrees", function()
    local view = perception.world():view { origin = ORIGIN, range = 10, fov = 270 }
    assert.same({ true, false }, { view:contains { -3, 4 }, view:contains { -4, 3 } })
    expect_area(75 * math.pi, view, 15 * math.pi, 0.01)
  end)

  it("is a sector for any fov, and a disc by default", function()
    local world = perception.world()
    for _, fov in ipairs { 0, 1e-6, 0.4, 90, 179.999, 180, 180.001, 359.999, 360 } do
      local view = world:view { origin = { 3, 4 }, heading = 77, range = 10, fov = fov }
      expect_area(50 * math.rad(fov), view, 10 * math.rad(fov), 0.01)
    end
    expect_area(100 * math.pi, world:view { origin = ORIGIN, range = 10 }, 20 * math.pi, 0.01)
  end)

  it("keeps its arcs within the tolerance, with no more corners than that needs", function()
    for _, tolerance in ipairs { false, 1, 0.1, 1e-4 } do
      local polygon = perception.world():view { origin = ORIGIN, range = 10, tolerance = tolerance or nil }:polygon()
      local allowed = tolerance or 0.01
      assert.is_true(outline.distance(polygon, ORIGIN) >= 10 - allowed * (1 + 1e-9))
      assert.is_true(#polygon / 2 <= 3 * math.pi / math.acos(1 - allowed / 10) + 8)
      for _, corner in ipairs(outline.corners(polygon)) do
        assert.near(10, perception.vec(corner):length(), allowed)
      end
    end
  end)

  it("adds the peripheral disc, even one that reaches past the cone", function()
    local world = perception.world()
    local view = world:view { origin = ORIGIN, range = 10, fov = 90, peripheral_range = 4 }
    expect_area((25 + 12) * math.pi, view, 11 * math.pi, 0.01)
    assert.same({ true, false }, { view:contains { -3.9, 0 }, view:contains { -4.1, 0 } })
    view = world:view { origin = ORIGIN, range = 10, fov = 0, peripheral_range = 4 }
    expect_area(16 * math.pi, view, 8 * math.pi, 0.01)
    view = world:view { origin = ORIGIN, range = 10, fov = 90, peripheral_range = 20 }
    expect_area(400 * math.pi, view, 40 * math.pi, 0.02)
  end)

  it("is not changed by a wall that is out of range", function()
    local world, fields = perception.world(), { origin = ORIGIN, range = 10 }
    local area = world:view(fields):area()
    world:add_wall { points = { 11, -3, 11, 3 } }
    assert.equal(area, world:view(fields):area())
  end)

  it("contains a point whatever its height", function()
    local view = perception.world { axes = "y-up" }:view { origin = { 0, 2, 0 }, range = 10, fov = 90 }
    assert.same({ true, false }, { view:contains { 0, 500, 5 }, view:contains { 0, 5, -1 } })
  end)
end)

describe("an exact view", function()
  local world
  before_each(function()
    world = sight_fixture.room()
  end)

  local function view_from(origin, fields)
    fields = fields or {}
    fields.origin, fields.range = origin, 100
    return world:view(fields)
  end

  it("sees through a slit", function()
    world:add_wall { points = { 5, 0.5, 5, 5 } }
    world:add_wall { points = { 5, -0.5, 5, -5 } }
    local view = world:view { origin = ORIGIN, range = 10, fov = 60 }
    assert.near(21.9006, view:area(), 2 * 0.01)
    assert.same({ true, false }, { view:contains { 8, 0 }, view:contains { 8, 1 } })
  end)

  it("is not broken by an edge that two boxes share", function()
    world:add_box { position = { 3, 1 }, size = { 2, 2 } }
    world:add_box { position = { 3, -1 }, size = { 2, 2 } }
    expect_area(304, view_from(ORIGIN))
  end)

  it("finds where walls cross", function()
    world:add_wall { points = { 2, -2, 6, 6 } }
    world:add_wall { points = { 2, 2, 6, -6 } }
    local view = view_from(ORIGIN)
    expect_area(306, view)
    assert.is_true(outline.has_corner(view:polygon(), { 3, 0 }, 1e-12))
  end)

  it("counts overlapping and repeated walls once", function()
    for _, points in ipairs { { 5, -5, 5, 2 }, { 5, 5, 5, -1 }, { 5, -5, 5, 2 }, { 5, 0, 5, 1 } } do
      world:add_wall { points = points }
    end
    expect_area(325, view_from(ORIGIN))
  end)

  it("loses no area to walls in line with the eye", function()
    for _, points in ipairs { { 2, 0, 5, 0 }, { -7, -7, -1, -1 }, { 0, -3, 0, 3 } } do
      world:add_wall { points = points }
    end
    expect_area(400, view_from(ORIGIN))
  end)

  it("does not leak between diagonal tiles", function()
    world:add_tiles { cells = { ".#.", "#.#", ".#." } }
    expect_area(1, view_from { 1.5, 1.5 })
  end)

  it("has a circle's shadow between its tangents", function()
    world:add_circle { position = { 4, 0 }, radius = 2 }
    local lit_before_it = 2 * math.sqrt(12) - 4 * math.pi / 3
    local view = view_from(ORIGIN, { tolerance = 1e-5 })
    expect_area(400 - 100 * math.tan(math.pi / 6) + lit_before_it, view, 30, 1e-5)
  end)

  it("sees both sides of a thin wall that the eye is on", function()
    world:add_wall { points = { 0, -10, 0, 0, 10, 0 } }
    for _, origin in ipairs { ORIGIN, { 0, -5 }, { 5, 0 } } do
      local view = view_from(origin)
      assert.is_true(view:contains { 4, -4 } and view:contains { -4, 4 })
    end
    expect_area(400, view_from(ORIGIN))
  end)

  it("sees only outward from a solid's face or corner, and nothing from inside", function()
    for _, add in ipairs {
      function()
        return world:add_box { position = { 1, 1 }, size = { 2, 2 } }
      end,
      function()
        return world:add_polygon { points = { 0, 0, 0, 2, 2, 2, 2, 0 } }
      end,
      function()
        return world:add_tiles { cells = { "##", "##" } }
      end,
    } do
      local solid = add()
      expect_area(200, view_from { 0, 1 })
      expect_area(300, view_from(ORIGIN))
      expect_area(0, view_from({ 0, 1 }, { fov = 90 }))
      local inside = view_from { 1, 1 }
      assert.same({ {}, 0, false }, { inside:polygon(), inside:area(), inside:contains { 1, 1 } })
      assert.same({ vertices = {}, normals = {}, uvs = {}, triangles = {} }, inside:mesh())
      solid:remove()
    end
  end)

  it("sees half the plane from a circle's rim", function()
    world:add_circle { position = { 2, 0 }, radius = 2 }
    expect_area(200, view_from(ORIGIN))
  end)

  it("cuts obstacles at the eye's level, their top and base included", function()
    world:add_wall { points = { 5, -5, 5, 5 }, position = { 0, 0, 1 }, height = 2 }
    for level, area in pairs { [0.5] = 400, [1] = 325, [2] = 325, [3] = 325, [3.5] = 400 } do
      expect_area(area, view_from { 0, 0, level })
    end
  end)

  it("cuts a sphere into the circle at the eye's level", function()
    local sphere = world:add_sphere { position = { 6, 0, 4 }, radius = 5 }
    local area = view_from(ORIGIN):area()
    sphere:remove()
    world:add_circle { position = { 6, 0 }, radius = 3 }
    expect_area(area, view_from(ORIGIN))
    assert.is_true(area < 360)
  end)

  it("passes what is filtered out, see-through or disabled", function()
    local wall = world:add_wall { points = { 5, -5, 5, 5 }, layer = "glass" }
    expect_area(400, view_from(ORIGIN, { blocked_by = "default" }))
    expect_area(400, view_from(ORIGIN, { ignore = wall }))
    expect_area(325, view_from(ORIGIN, { blocked_by = { "default", "glass" } }))
    wall.opacity = 0.99
    expect_area(400, view_from(ORIGIN))
    wall.opacity, wall.enabled = 1, false
    expect_area(400, view_from(ORIGIN))
  end)

  describe("of an agent", function()
    it("follows its pose and vision, and passes its own body", function()
      world:add_wall { points = { -5, 5, 5, 5 }, layer = "glass" }
      local body = world:add_circle { radius = 1 }
      local guard = world:add_agent { heading = 90, body = body, vision = { range = 100, fov = 90 } }
      expect_area(25, guard:view())
      guard.vision = { range = 100, fov = 90, blocked_by = "default" }
      expect_area(100, guard:view())
      guard.position = { 0, 8 }
      expect_area(4, guard:view())
    end)

    it("shows at another height what low cover hides", function()
      world:add_wall { points = { 5, -5, 5, 5 }, position = { 0, 0, 10 }, height = 1 }
      local guard = world:add_agent { position = { 0, 0, 10 }, eye_height = 1.8, vision = { range = 100 } }
      expect_area(400, guard:view())
      expect_area(325, guard:view { height = 0.5 })
      expect_area(325, guard:view { height = 0 })
    end)

    it("is what its tilted cone leaves of the level plane", function()
      for _, fov in ipairs { 40, 100, 250, 340 } do
        local guard = world:add_agent { forward = { 2, 0, -1 }, vision = { range = 8, fov = fov } }
        local view = guard:view()
        for heading = 0.5, 360, 3 do
          local point = perception.direction(heading) * 5
          assert.equal(guard:can_see(point), view:contains(point), ("fov %d, heading %g"):format(fov, heading))
        end
      end
    end)
  end)
end)
