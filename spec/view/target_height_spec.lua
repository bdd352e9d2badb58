local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"
local space = require "spec.support.space"

-- An eye 2 high, and a crate from x = 4 to 6 that is 1.5 high: at height 1 its shadow ends at x = 12.
local function crate_scene(options)
  local world = perception.world(options)
  local guard = world:add_agent { eye_height = 2, vision = { range = 20, fov = 90 } }
  world:add_box { position = { 5, 0 }, size = { 2, 2, 1.5 } }
  return world, guard
end

local function assert_changes_at(view, x, is_seen_before, margin)
  margin = margin or 1e-6
  assert.equal(is_seen_before, view:contains { x - margin, 0 })
  assert.equal(not is_seen_before, view:contains { x + margin, 0 })
end

describe("a view with a target_height", function()
  it("has the finite shadow of low cover, and the rim of the round cone", function()
    local world, guard = crate_scene()
    local fields = { origin = { 0, 0 }, height = 2, range = 20, fov = 90, target_height = 1 }
    for _, view in ipairs {
      guard:view { target_height = 1 },
      world:view(fields),
      world:add_light { follows = guard, range = 20, fov = 90 }:view { target_height = 1 },
      world:add_light { position = { 0, 0, 2 }, range = 20, fov = 90 }:view { target_height = -1 },
    } do
      assert_changes_at(view, 1, false)
      assert_changes_at(view, 4, true)
      assert_changes_at(view, 12, false)
      assert_changes_at(view, math.sqrt(399), true)
    end
  end)

  it("has the dead ground under a ledge", function()
    local world = perception.world()
    world:add_box { position = { 0, 0, -3 }, size = { 4, 4, 3 } }
    local guard = world:add_agent { eye_height = 2, vision = { range = 13 } }
    local view = guard:view { target_height = -3 }
    assert_changes_at(view, 5, false)
    assert.near(math.pi * 144 - 100, view:area(), 0.1)
  end)

  it("is the ellipse that a tilted camera covers", function()
    local vision = { range = 50, fov = 30 }
    local camera = perception.world():add_agent { eye_height = 4, forward = { 1, 0, -1 }, vision = vision }
    local near, far = 4 * math.tan(math.rad(30)), 4 * math.tan(math.rad(60))
    local half_width = 4 * math.sin(math.rad(15)) / math.sqrt(math.cos(math.rad(30)) * math.cos(math.rad(60)))
    assert.near(math.pi * (far - near) / 2 * half_width, camera:view({ target_height = 0 }):area(), 0.02)
  end)

  it("is the ordinary view on the level of the eye", function()
    local world, guard = crate_scene()
    world:add_circle { position = { 9, 4 }, radius = 1 }
    assert.near(guard:view({ tolerance = 1e-4 }):area(), guard:view({ target_height = 2 }):area(), 0.2)
  end)

  it("is not hidden by a floor that lies in its plane", function()
    local world, guard = crate_scene()
    local bare = guard:view({ target_height = 0 }):area()
    world:add_terrain { position = { -30, -30 }, cell_size = 60, heights = { { 0, 0 }, { 0, 0 } } }
    world:add_mesh { vertices = { -50, -50, 0, 50, -50, 0, 0, 90, 0 }, triangles = { 1, 2, 3 } }
    assert.near(bare, guard:view({ target_height = 0 }):area(), 1e-6)
    assert.equal(0, guard:view({ target_height = -0.01 }):area())
  end)

  it("is empty out of range, from inside a solid, and when disabled", function()
    local _, guard = crate_scene()
    assert.same({}, guard:view({ target_height = 22 }):mesh().vertices)
    guard.position = { 5, 0, -1 }
    assert.equal(0, guard:view({ target_height = 0 }):area())
    guard.position, guard.enabled = { 0, 0 }, false
    assert.equal(0, guard:view({ target_height = 0 }):area())
  end)

  it("takes one zone, and leaves out the body", function()
    local world = perception.world()
    local vision = { range = 20, fov = 90, peripheral_range = 5 }
    local guard = world:add_agent { eye_height = 3, vision = vision, body = world:add_circle { radius = 1 } }
    assert.near(math.pi * 16, guard:view({ target_height = 0, zone = "peripheral" }):area(), 0.01)
  end)

  it("asks the game's raycast, unless its method is exact", function()
    local _, guard = crate_scene {
      raycast = function(origin, direction, range)
        local distance = (15 - origin.x) / direction.x
        return distance >= 0 and distance <= range and distance or nil
      end,
    }
    local view = guard:view { target_height = 1 }
    assert_changes_at(view, 12, false)
    assert_changes_at(view, 15, true, 0.03)
    assert.is_true(guard:view({ target_height = 1, method = "exact" }):contains { 16, 0 })
  end)

  it("has no polygon until it is refilled without one, and checks its options", function()
    local world, guard = crate_scene()
    local view = guard:view { target_height = 1 }
    expect.error_with({ "target_height", "mesh" }, function()
      view:polygon()
    end)
    assert.same(guard:view():polygon(), guard:view({ into = view }):polygon())
    expect.error_with({ "'target_height' must be" }, function()
      guard:view { target_height = 0 / 0 }
    end)
    expect.error_with({ "resolution", "1000000" }, function()
      world:view { origin = { 0, 0 }, range = 9, fov = 1, peripheral_range = 3, target_height = 1, resolution = 3000 }
    end)
    assert.is_true(guard:view({ target_height = 1, edge_iterations = 64, edge_threshold = 0 }):area() > 0)
  end)

  for _, axes in ipairs(space.AXES) do
    it("has a mesh on the plane that faces up and has its area, with " .. axes .. " axes", function()
      local world = perception.world { axes = axes }
      local position, up = space.to_world(axes, { 3, 4, 5 }), perception.vec(space.to_world(axes, { 0, 0, 1 }))
      local guard = world:add_agent { position = position, heading = 30, eye_height = 2, vision = { range = 9 } }
      world:add_sphere { position = space.to_world(axes, { 5, 5, 6.3 }), radius = 0.4 }
      local view = guard:view { target_height = 1 }
      for name, level in pairs { world = 6, ["local"] = -1 } do
        local mesh, area = view:mesh { space = name }, 0
        local function corner(item)
          local last = 3 * mesh.triangles[item]
          return perception.vec(mesh.vertices[last - 2], mesh.vertices[last - 1], mesh.vertices[last])
        end
        for item = 1, #mesh.triangles, 3 do
          local a, b, c = corner(item), corner(item + 1), corner(item + 2)
          assert(a:dot(up) == level)
          area = area + (b - a):cross(c - a):dot(up) / 2
        end
        assert.near(view:area(), area, 1e-9)
      end
    end)
  end
end)

local function place(random, low, high)
  return { random:real(-14, 14), random:real(-14, 14), random:real(low, high) }
end

local function random_rows(random, count, draw)
  local rows = {}
  for row = 1, count do
    rows[row] = {}
    for column = 1, count do
      rows[row][column] = draw(random)
    end
  end
  return rows
end

local ADD = {}

function ADD.boxes(world, random)
  for _ = 1, 14 do
    local size = { random:real(0.5, 4), random:real(0.5, 4), random:real(0.3, 2) }
    world:add_box { position = place(random, -1, 2), size = size, heading = random:real(0, 360) }
  end
end

function ADD.spheres(world, random)
  for _ = 1, 14 do
    world:add_sphere { position = place(random, -1, 4), radius = random:real(0.3, 1.5) }
  end
end

function ADD.meshes(world, random)
  for _ = 1, 10 do
    local vertices = {}
    for i = 1, 15 do
      vertices[i] = random:real(-2, 2)
    end
    local triangles, heading = { 1, 2, 3, 2, 3, 4, 3, 4, 5 }, random:real(0, 360)
    world:add_mesh { position = place(random, 0, 2), heading = heading, vertices = vertices, triangles = triangles }
  end
end

function ADD.terrain(world, random)
  local heights = random_rows(random, 10, function()
    return random:real(-2.5, 1)
  end)
  world:add_terrain { position = { random:real(-16, 2), -12, 0 }, cell_size = 2.5, heights = heights }
end

ADD["walls, circles and tiles"] = function(world, random)
  for _ = 1, 5 do
    local height = random:maybe(0.8, random:real(0.3, 2))
    world:add_wall { position = place(random, -1, 2), points = { -3, 0, 0, 2, 3, -1 }, height = height }
    world:add_circle { position = place(random, -1, 2), radius = random:real(0.3, 1.5), height = height }
  end
  local cells = random_rows(random, 8, function()
    return random:chance(0.2)
  end)
  world:add_tiles { position = place(random, -1, 0), cell_size = 1.5, cells = cells, height = 1.5 }
end

local function add_everything(world, random)
  for _, kind in ipairs { "boxes", "spheres", "meshes", "terrain", "walls, circles and tiles" } do
    ADD[kind](world, random)
  end
end

local function random_guard(world, random)
  local function cone(name)
    local vertical_fov = random:maybe(0.4, random:real(20, 180))
    return { name = name, range = random:real(8, 18), fov = random:real(40, 360), vertical_fov = vertical_fov }
  end
  local vision = cone()
  vision.zones, vision.peripheral_range = { random:maybe(0.5, cone "other") }, random:maybe(0.4, 5)
  return world:add_agent {
    position = { random:real(-4, 4), random:real(-4, 4), 0.5 },
    forward = { random:real(-1, 1), random:real(-1, 1), random:pick { 0, 0, -0.2, -1, 0.2 } },
    eye_height = random:real(1, 4),
    vision = vision,
  }
end

describe("with a target_height, contains agrees with can_see on 99.5% of random points", function()
  local function among(name, add)
    it("among " .. name, function()
      local seen, POINTS = 0, 1500
      for seed = 1, 10 do
        local random, world, wrong = Random.new(seed), perception.world { axes = "z-up" }, 0
        add(world, random)
        local guard, height = random_guard(world, random), random:real(-1.5, seed % 3 == 0 and 5 or 1)
        local view = guard:view { target_height = height }
        for _ = 1, POINTS do
          local point = place(random, 0.5 + height, 0.5 + height)
          local can_see = guard:can_see(point)
          seen, wrong = seen + (can_see and 1 or 0), wrong + (view:contains(point) == can_see and 0 or 1)
        end
        assert.is_true(wrong <= 0.005 * POINTS, ("seed %d: %d points differ"):format(seed, wrong))
      end
      assert.is_true(seen > POINTS, "too few points are seen")
    end)
  end
  for name, add in pairs(ADD) do
    among(name, add)
  end
  among("all of them", add_everything)
end)
