local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local ground_fixtures = require "spec.support.ground_fixtures"
local outline = require "spec.support.outline"
local perception = require "perception"
local random_view = require "spec.support.random_view"
local space = require "spec.support.space"

local RAYS = 12

-- Each check returns how many of its answers were "in sight", and how many it tried.
local checks = {}

function checks.views(scene)
  local paired, random = scene.paired, scene.random
  local eye, range = random_view.eye(scene), 2 * scene.style.spread
  local vision = { range = range, fov = random:pick { 90, 270, 360 }, blocked_by = scene:layers() }
  local agent = paired.world:add_agent { position = paired:point(eye), heading = scene:heading(), vision = vision }
  local view, seen = agent:view(), 0
  for _ = 1, 30 do
    local place =
      space.add(eye, space.scale(space.forward(paired.axes, random:real(0, 360)), random:real(0, 0.99 * range)))
    local expected = agent:can_see(paired:point(place))
    local agrees = view:contains(paired:point(place)) == expected
      or outline.distance(view:polygon(), place) < 1e-7 * range
    scene:check(agrees, "contains should be " .. tostring(expected), { eye = eye, place = place })
    seen = seen + (expected and 1 or 0)
  end
  agent:remove()
  return seen, 30
end

function checks.scans(scene)
  local paired, cone = scene.paired, random_view.cone(scene)
  cone.rays, cone.heading = RAYS, scene.random:real(0, 360)
  local filter, seen = { blocked_by = cone.blocked_by, ignore = cone.ignore }, 0
  for i, distance in ipairs(paired.world:scan(cone)) do
    local direction = space.toward(paired.axes, cone.heading, cone.fov * ((i - 0.5) / RAYS - 0.5))
    local hit = paired.world:raycast(cone.origin, paired:point(direction), cone.range, filter)
    local agrees = math.abs(distance - (hit and hit.distance or -1)) <= 1e-7 * cone.range
    scene:check(agrees, "the ray should agree", { cone.origin, direction, distance, hit and hit.distance })
    seen = seen + (hit and 0 or 1)
  end
  return seen, RAYS
end

describe("cut through terrain and meshes,", function()
  for style, scenes in pairs { whole_ground = 16, whole_far_ground = 4, fractional_ground = 8, wide_ground = 4 } do
    for query, peer in pairs { views = "can_see", scans = "raycast" } do
      it(("%s agree with %s in %s scenes"):format(query, peer, style), function()
        local seen, tried = 0, 0
        for seed = 1, scenes do
          local scene = RandomScene.new(style, seed)
          for round = 1, 12 do
            local more_seen, more_tried = checks[query](scene)
            seen, tried = seen + more_seen, tried + more_tried
            if round % 4 == 0 then
              scene:change_obstacle()
            end
          end
        end
        assert.is_true(seen > 0.05 * tried and seen < 0.95 * tried)
      end)
    end
  end

  it("a view ends where the ground rises through the eye's level", function()
    local world = ground_fixtures.field(function(x)
      return math.max(0, x - 10)
    end)
    for _, method in ipairs { "exact", "rays" } do
      for height, area in pairs { [0] = 4, [1] = 9, [2.5] = 20.25, [-1] = 0 } do
        local view = world:view { origin = { 8, 10, 0 }, height = height, range = 9, fov = 90, method = method }
        assert.near(area, view:area(), 1e-9)
      end
    end
    expect.numbers({ 3 }, world:scan { origin = { 8, 10, 1 }, range = 9, fov = 10, rays = 1 }, 1e-12)
  end)
end)

describe("a view from a gentle slope", function()
  it("shows downhill and hides uphill, from anywhere that counts as on it", function()
    for _, rise in ipairs { -0.1, 0.1 } do
      local world = perception.world { axes = "z-up" }
      world:add_terrain { heights = { { -rise, 0, rise }, { -rise, 0, rise } }, cell_size = 8 }
      for share = -0.75, 0.75, 0.25 do
        local view = world:view { origin = { 8, 4, share * 16 * 2 ^ -40 }, range = 3 }
        assert.same({ rise > 0, rise < 0 }, { view:contains { 7, 4 }, view:contains { 9, 4 } })
      end
    end
  end)
end)

describe("a view from a hair off a vertex of steep ground", function()
  local function view_of(heights, origin)
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = heights }
    return world:view { origin = origin, range = 9 }
  end

  it("does not see out of a pit", function()
    for power = 30, 45 do
      local view = view_of({ { 30, 30, 30 }, { 30, 0, 0.4 }, { 30, 30, 0.4 } }, { 1, 1, 2 ^ -power })
      assert.is_false(view:contains { 0.5, 1.2 })
    end
  end)

  it("does not see into the side that it is on", function()
    for power = 30, 45 do
      assert.is_false(view_of({ { 3, 0 }, { 3, 8 } }, { 1 - 2 ^ -power, 0, -2 ^ -power }):contains { 0.5, 0.5 })
    end
  end)
end)

describe("a view from a hair within the terrain's border", function()
  it("does not see into a hill that reaches the border", function()
    for _, rise in ipairs { 4, 0.04 } do
      local world = perception.world { axes = "z-up" }
      world:add_terrain { heights = { { 0, 0 }, { 0, rise }, { rise, 0 } } }
      for power = 30, 45 do
        assert.is_false(world:view({ origin = { 2 ^ -power, 1 }, range = 9 }):contains { 0.2, 1.9 })
      end
    end
  end)
end)
