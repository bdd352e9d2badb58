local Random = require "spec.support.random"
local command = require "spec.cli.command"
local expect = require "spec.support.expect"
local perception = require "perception"

for axes, up in pairs { screen = -1, ["z-up"] = 1 } do
  describe("in a side view with " .. axes .. " axes,", function()
    local world
    before_each(function()
      world = perception.world { axes = axes, side_view = true }
    end)

    it("the eye is up the screen, and the position reads back exactly", function()
      local hero = world:add_agent { position = { 1, 0.1, 2 }, eye_height = 1000.7 }
      expect.vector({ 1, 0.1 + up * 1000.7, 2 }, hero.eye)
      hero.eye_height = 3
      assert.same({ 1, 0.1, 2, 0 }, { hero:pose() })
      world:group({ hero }):set_poses { 5, 6, 0, 180 }
      expect.vector({ 5, 6 + up * 3 }, hero.eye)
      hero:remove()
      expect.vector({ 5, 6 }, hero.position)
    end)

    it("pitch tilts up the screen whichever way it faces", function()
      local hero = world:add_agent { pitch = 45 }
      expect.vector({ 0.5 ^ 0.5, up * 0.5 ^ 0.5 }, hero.forward, 1e-15)
      world:set_poses({ hero }, { 0, 0, 0, 180 })
      expect.vector({ -(0.5 ^ 0.5), up * 0.5 ^ 0.5 }, hero.forward, 1e-15)
      assert.equal(180, hero.heading)
    end)

    it("sight points are mirrored, and never turned", function()
      local hero = world:add_agent { sight_points = { { 2, up * 3 } } }
      local right = world:add_agent { position = { 2, up * 3 }, vision = { range = 0.01 } }
      local left = world:add_agent { position = { -2, up * 3 }, vision = { range = 0.01 } }
      for heading, faces_left in pairs { [0] = false, [60] = false, [90] = false, [120] = true, [180] = true } do
        hero.heading = heading
        assert.same({ faces_left, not faces_left }, { left:can_see(hero), right:can_see(hero) })
      end
    end)

    it("a body follows without turning", function()
      local body = world:add_box { size = { 4, 1 }, heading = 90 }
      local hero = world:add_agent { body = body, eye_height = 2, heading = 30 }
      world:set_poses({ hero }, { 7, 8, 0, 180 })
      expect.vector({ 7, 8 }, body.position)
      assert.same({ 90, true }, { body.heading, body:contains { 7, 9.5 } })
    end)

    it("bearings go from eye to eye", function()
      local guard = world:add_agent { eye_height = 2 }
      local hero = world:add_agent { position = { -5, up }, eye_height = 1 }
      assert.same({ 180, "center" }, { guard:bearing(hero), guard:side(hero) })
      assert.is_true(guard:turn_toward(hero))
      assert.equal(180, guard.heading)
      assert.near(45, math.abs(guard:bearing { -2, 0 }), 1e-12)
    end)

    it("views, scans and fog are those from the eye along forward, and so is a light that follows", function()
      world:add_wall { points = { -9, up * 8, 9, up * 6 } }
      local guard = world:add_agent { eye_height = 2, heading = 180, pitch = 50, vision = { range = 9, fov = 40 } }
      local light = world:add_light { follows = guard, range = 9, fov = 40 }
      for _, height in ipairs { 2, 3 } do
        local plain = { origin = { 0, up * height }, heading = 180 - up * 50, range = 9, fov = 40 }
        for _, source in ipairs { guard, light } do
          local options = { height = height ~= guard.eye_height and height or nil }
          expect.numbers(world:scan(plain), source:scan(options), 1e-9)
          assert.near(world:view(plain):area(), source:view(options):area(), 1e-6)
        end
      end
      assert.near(180 - up * 50, require "perception.internal.view_heading"(guard), 1e-9)
      local fog = world:fog { position = { -9.5, -9.5 }, columns = 19, rows = 19 }
      fog:update()
      assert.same({ "visible", "hidden" }, { fog:get(10 - 2, 10 + up * 4), fog:get(10 - 4, 10 + up * 2) })
    end)

    it("agents_within goes by positions, and hearing by eyes", function()
      local random, heard = Random.new(5), {}
      for _ = 1, 300 do
        local position = { random:real(0, 100), random:real(0, 100) }
        world:add_agent { position = position, eye_height = random:real(0, 30), hearing = {} }
      end
      world:on("hear", function(listener)
        heard[listener] = true
      end)
      for round = 1, 20 do
        local point, near = perception.vec(random:real(0, 100), random:real(0, 100)), {}
        random:pick(world:agents()).eye_height = 30 + 3 * round
        for _, agent in ipairs(world:agents_within(point, 9)) do
          near[agent] = true
        end
        world:noise { position = point, range = 9 }
        world:update(0.1)
        for _, agent in ipairs(world:agents()) do
          assert.equal(agent.position:distance(point) <= 9, near[agent] == true)
          assert.equal(agent.eye:distance(point) <= 9, heard[agent] == true)
          heard[agent] = nil
        end
      end
    end)

    it("an agent is in a building's way at its position", function()
      world:add_box { size = { 200, 200 }, layer = "ground" }
      local hero = world:add_agent { eye_height = 40, radius = 1 }
      assert.is_false((world:can_place { position = hero.position, size = { 1, 1 }, agents = "default" }))
      assert.is_true((world:can_place { position = hero.eye, size = { 1, 1 }, agents = "default" }))
    end)

    it("check finds an eye on a platform or in it, but not one against a wall", function()
      world:add_wall { name = "plank", points = { 0, 0, 4, 0 } }
      world:add_box { name = "block", position = { 10, -up }, size = { 2, 2 } }
      world:add_wall { name = "post", points = { 20, -3, 20, 3 } }
      local guard = world:add_agent { vision = { range = 5 } }
      local function warnings(x, y, eye_height)
        guard.position, guard.eye_height = { x, y }, eye_height
        return table.concat(world:check())
      end
      assert.matches("on the floor.*plank", warnings(2, 0, 0))
      assert.matches("on the floor.*block", warnings(10, 0, 0))
      assert.matches("inside.*block", warnings(10, -up * 3, 2))
      assert.equal("", warnings(2, 0, 1) .. warnings(10, 0, 1) .. warnings(20, 0, 0))
    end)
  end)
end

describe("side_view", function()
  it("is a boolean, and needs a screen of x and y", function()
    expect.error_with({ "side_view", "z-up" }, function()
      perception.world { side_view = true, axes = "y-up" }
    end)
    expect.error_with({ "side_view" }, function()
      perception.world { side_view = "yes" }
    end)
    assert.is_truthy(perception.world { side_view = false, axes = "y-up" })
  end)

  it("works in a scene, where an agent on a route looks along it", function()
    local scene = command.scene [[
      side_view = true, rules = "r.lua",
      agents = { agent { name = "a", eye_height = 1.7, pitch = -30, vision = "eyes", awareness = "wits",
        route = { speed = 1, { 9, 0.1 }, { 0, 0.1 } } } },
      actions = { at(2, function(s)
        local a = s:get "a"
        print(("%g %.1f %.1f"):format(a.heading, a.eye.y, a.forward.y))
      end) }]]
    local rules = [[return { eyes = vision { range = math.huge, fov = 40, min_strength = 0.2, lose_strength = 0.1 },
      wits = awareness { teleport_speed = 20, merge_range = 2 } }]]
    local result = command.run("run s.lua --svg s.svg", { ["s.lua"] = scene, ["r.lua"] = rules })
    assert.equal(0, result.code, result.err)
    command.contains(result.out, "180 -1.6 0.5")
  end)
end)
