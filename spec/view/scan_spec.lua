local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local perception = require "perception"
local random_view = require "spec.support.random_view"
local sight_fixture = require "spec.support.sight_fixture"
local space = require "spec.support.space"

local LEFT = { screen = { 0, -3, 0 }, ["z-up"] = { 0, 3, 0 }, ["y-up"] = { 3, 0, 0 }, unity = { -3, 0, 0 } }

describe("a scan", function()
  it("has 256 distances by default, and -1 for what is out of range", function()
    local world = perception.world()
    world:add_wall { points = { 100, -500, 100, 500 } }
    local distances = world:scan { origin = { 0, 0 }, range = 5, fov = 90 }
    assert.equal(256, #distances)
    for _, distance in ipairs(distances) do
      assert.equal(-1, distance)
    end
    assert.same({ 100 }, world:scan { origin = { 0, 0 }, range = 100, fov = 90, rays = 1 })
  end)

  it("goes through the middle of equal slices, all round by default", function()
    local distances = sight_fixture.room():scan { origin = { 1, 2 }, heading = 45, range = 50, rays = 4 }
    expect.numbers({ 12, 9, 8, 11 }, distances, 1e-12)
  end)

  for axes, left in pairs(LEFT) do
    it(("starts on the left in %s"):format(axes), function()
      local world = perception.world { axes = axes }
      world:add_sphere { position = left, radius = 1 }
      expect.numbers({ 2, -1 }, world:scan { origin = { 0, 0, 0 }, range = 9, rays = 2 }, 1e-12)
    end)
  end

  it("is all 0 from inside a solid", function()
    local world = perception.world()
    world:add_box { size = { 2, 2 } }
    assert.same({ 0, 0, 0 }, world:scan { origin = { 0, 0 }, range = 5, rays = 3 })
  end)

  it("takes as many as 1,000,000 rays", function()
    assert.equal(1000000, #perception.world():scan { origin = { 0, 0 }, range = 1, rays = 1000000 })
  end)

  it("covers an agent's main cone, by its filter, past its body and at any height", function()
    local world = sight_fixture.room()
    world:add_wall { points = { -9, 2, 9, 2 }, layer = "glass" }
    world:add_wall { points = { -9, 4, 9, 4 }, height = 1 }
    local vision = { range = 11, fov = 100, peripheral_range = 3, blocked_by = "default" }
    local body = world:add_circle { radius = 1 }
    local guard = world:add_agent { heading = 90, eye_height = 2, body = body, vision = vision }
    local cone = { origin = guard.eye, heading = 90, range = 11, fov = 100, blocked_by = "default", ignore = body }
    assert.same(world:scan(cone), guard:scan())
    expect.numbers({ -1, 10, -1 }, guard:scan { rays = 3 }, 1e-12)
    expect.numbers({ 4 }, guard:scan { rays = 1, height = 0.5 }, 1e-12)
  end)

  local function check_rays(scene, cone, counts)
    local paired, filter = scene.paired, { blocked_by = cone.blocked_by, ignore = cone.ignore }
    local distances = paired.world:scan(cone)
    scene:check(#distances == cone.rays, "there should be a distance for each ray", cone)
    for i, distance in ipairs(distances) do
      local direction = space.toward(paired.axes, cone.heading, cone.fov * ((i - 0.5) / cone.rays - 0.5))
      local hit = paired.world:raycast(cone.origin, paired:point(direction), cone.range, filter)
      local expected = hit and hit.distance or -1
      local details = { cone = cone, ray = i, scan = distance, raycast = expected }
      scene:check(math.abs(distance - expected) <= 1e-8 * cone.range, "the distances should agree", details)
      counts[hit ~= nil] = counts[hit ~= nil] + 1
    end
  end

  for _, style in ipairs { "flat", "whole", "whole_far", "fractional", "large", "far_off" } do
    it(("equals raycast, ray by ray, in changing %s scenes"):format(style), function()
      local counts = { [true] = 0, [false] = 0 }
      for seed = 1, 4 do
        local scene = RandomScene.new(style, seed)
        for _ = 1, 15 do
          -- A ray that grazes a corner is compared only along an axis, where its direction is free of rounding.
          local cone = random_view.cone(scene)
          cone.rays, cone.heading = 1, scene:heading()
          check_rays(scene, cone, counts)
          cone.rays, cone.heading = scene.random:whole(2, 70), scene.random:real(-360, 360)
          check_rays(scene, cone, counts)
          scene:change_obstacle()
        end
      end
      assert.is_true(math.min(counts[true], counts[false]) > 100)
    end)
  end
end)
