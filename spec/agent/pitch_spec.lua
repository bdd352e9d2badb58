local expect = require "spec.support.expect"
local perception = require "perception"

local COS, SIN = math.sqrt(3) / 2, 0.5

describe("pitch", function()
  it("tilts forward at once, and whenever the heading is set", function()
    local world = perception.world()
    local camera = world:add_agent { heading = 90, pitch = -30 }
    local group = world:group { camera }
    expect.vector({ 0, COS, -SIN }, camera.forward, 1e-15)
    camera.pitch = 30
    expect.vector({ 0, COS, SIN }, camera.forward, 1e-15)
    world:set_poses({ camera }, { 0, 0, 0, 180 })
    expect.vector({ -COS, 0, SIN }, camera.forward, 1e-15)
    group:set_poses { 0, 0, 0, 0 }
    expect.vector({ COS, 0, SIN }, camera.forward, 1e-15)
    assert.is_true(camera:turn_toward { 0, -4 })
    expect.vector({ 0, -COS, SIN }, camera.forward, 1e-15)
    assert.same({ 270, 30 }, { camera.heading, camera.pitch })
  end)

  it("goes toward the world's up", function()
    expect.vector({ 0, 1, 0 }, perception.world({ axes = "unity" }):add_agent({ pitch = 90 }).forward)
  end)

  it("is left alone by forward, which is taken as it is", function()
    local camera = perception.world():add_agent { forward = { 0, 1 }, pitch = 0.1 }
    expect.vector({ 0, 1 }, camera.forward)
    camera.forward = { 0, 0, -1 }
    assert.equal(0.1, camera.pitch)
    camera.pitch = 0
    expect.vector({ 0, 1 }, camera.forward)
  end)

  it("aims sight, views and a light that follows", function()
    local world = perception.world { ambient = 0 }
    local camera = world:add_agent { eye_height = 5, pitch = -45, vision = { range = 20, fov = 30 } }
    local below, level = world:add_agent { position = { 5, 0 } }, world:add_agent { position = { 5, 0, 5 } }
    world:add_light { follows = camera, range = 20, fov = 30 }
    world:update(0.1)
    assert.same({ true, "outside_fov" }, { camera:sees(below), camera:explain(level).reason })
    assert.same({ 0, 0 }, { world:light_at(level), camera:view():area() })
  end)

  it("must lie from -90 to 90", function()
    local camera = perception.world():add_agent { pitch = 10 }
    for _, bad in ipairs { 90.5, -91, 0 / 0, "up" } do
      expect.error_with({ "pitch", "-90 to 90" }, function()
        camera.pitch = bad
      end)
    end
    assert.equal(10, camera.pitch)
  end)
end)
