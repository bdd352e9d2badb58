local PairedWorld = require "spec.support.paired_world"
local RandomScene = require "spec.support.random_scene"
local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local perception = require "perception"
local random_view = require "spec.support.random_view"

local ORIGIN, AHEAD = { 0, 0 }, { 1, 0 }

describe("a world with only a game's raycast", function()
  -- The scene's obstacles stand in for a physics engine.
  local function twin_of(scene)
    local twin, physics = PairedWorld.new(scene.paired.axes), scene.paired.world
    twin.world = perception.world {
      axes = twin.axes,
      raycast = function(origin, direction, range)
        local hit = physics:raycast(origin, direction, range)
        if hit then
          return hit.distance, hit.normal
        end
      end,
    }
    return twin
  end

  it("has the sightings and events of one with those obstacles", function()
    local events = 0
    for seed = 1, 4 do
      local scene = RandomScene.new("fractional", seed)
      local paired, twin = scene.paired, twin_of(scene)
      for i = 1, 12 do
        local vision, radius, team = scene:vision(), scene.random:pick { 0, scene:length() }, i % 3
        vision.blocked_by, vision.targets = nil, nil
        for _, each in ipairs { paired, twin } do
          each:add { kind = "agent", name = "agent" .. i, team = team, radius = radius, vision = vision }
        end
      end
      local take, take_twin = event_log.listen(paired.world), event_log.listen(twin.world)
      for _ = 1, 8 do
        for i, agent in ipairs(paired.agents) do
          local place, heading = scene:place(), scene:heading()
          paired:set_pose(agent, place, heading)
          twin:set_pose(twin.agents[i], place, heading)
        end
        scene:change_obstacle()
        paired.world:update(0.1)
        twin.world:update(0.1)
        local expected = take()
        assert.same(expected, take_twin())
        events = events + #expected
        for i, agent in ipairs(paired.agents) do
          local observer, copy, point = agent.handle, twin.agents[i].handle, paired:point(scene:place())
          expect.names(expect.names_of(observer:visible_targets()), copy:visible_targets())
          assert.equal(observer:can_see(point), copy:can_see(point))
          assert.equal(paired.world:line_of_sight(observer, point), (twin.world:line_of_sight(copy, point)))
        end
      end
    end
    assert.is_true(events > 200)
  end)

  it("has their hits, fans and scans", function()
    local hits = 0
    for seed = 1, 4 do
      local scene = RandomScene.new("fractional", seed)
      local world, twin = scene.paired.world, twin_of(scene).world
      for _ = 1, 5 do
        local cone = random_view.cone(scene)
        cone.origin, cone.blocked_by, cone.ignore = scene.paired:point(scene:place()), nil, nil
        expect.numbers(world:scan(cone), twin:scan(cone), 1e-9)
        cone.peripheral_range = scene.random:maybe(0.5, cone.range / 3)
        local by_default = twin:view(cone)
        cone.method = "rays"
        expect.numbers(world:view(cone):polygon(), by_default:polygon(), 1e-9)

        for _ = 1, 10 do
          local direction = scene:offset(1)
          local hit, twin_hit = world:raycast(cone.origin, direction, 2), twin:raycast(cone.origin, direction, 2)
          assert.equal(hit == nil, twin_hit == nil)
          if hit then
            hits = hits + 1
            assert.near(hit.distance, twin_hit.distance, 1e-9)
            assert.near(0, hit.point:distance(twin_hit.point) + hit.normal:distance(twin_hit.normal), 1e-9)
            assert.is_nil(twin_hit.obstacle)
          end
        end
      end
    end
    assert.is_true(hits > 20)
  end)
end)

describe("a game's raycast", function()
  local world, guard, thief, raycast
  before_each(function()
    world = perception.world {
      raycast = function(...)
        return raycast(...)
      end,
    }
    guard = world:add_agent { name = "guard", eye_height = 1, vision = { range = 10, fov = 90 } }
    thief = world:add_agent { name = "thief", position = { 5, 0 }, eye_height = 1 }
  end)

  local function always(distance, normal)
    raycast = function()
      return distance, normal
    end
  end

  -- Each of the calls that ask it, as a function.
  local function askers()
    local calls = {}
    for i, call in ipairs {
      { world, "update", 0.1 },
      { world, "line_of_sight", ORIGIN, AHEAD },
      { world, "raycast", ORIGIN, AHEAD },
      { world, "view", { origin = ORIGIN, range = 5, fov = 3 } },
      { world, "scan", { origin = ORIGIN, range = 5, rays = 3 } },
      { guard, "can_see", thief },
      { guard, "view" },
      { guard, "scan" },
    } do
      calls[i] = function()
        return call[1][call[2]](call[1], call[3], call[4])
      end
    end
    return calls
  end

  it("is given a vec origin, a unit direction and the range, and in a look the two agents", function()
    local asked
    raycast = function(...)
      asked = { ... }
    end
    local function expect_asked(origin, direction, range, observer, target)
      expect.vector(origin, asked[1])
      expect.vector(direction, asked[2], 1e-15)
      assert.near(range, asked[3], 1e-6)
      assert.is_true(asked[4] == observer and asked[5] == target)
      asked = nil
    end
    world:update(0.1)
    expect_asked({ 0, 0, 1 }, AHEAD, 5, guard, thief)
    guard:can_see(thief)
    expect_asked({ 0, 0, 1 }, AHEAD, 5, guard, thief)
    guard:can_see { 3, 0, 1 }
    expect_asked({ 0, 0, 1 }, AHEAD, 3, guard)
    world:line_of_sight({ 1, 1 }, { 4, 5 })
    expect_asked({ 1, 1 }, { 0.6, 0.8 }, 5)
    world:raycast({ 1, 2, 3 }, { 0, 0, -9 }, 7)
    expect_asked({ 1, 2, 3 }, { 0, 0, -1 }, 7)
    world:scan { origin = { 1, 2, 3 }, heading = 90, range = 6, rays = 1 }
    expect_asked({ 1, 2, 3 }, { 0, 1 }, 6)
  end)

  it("is not asked about targets outside the cone, nor about a line of no length", function()
    raycast = error
    thief.position = { -5, 0 }
    world:update(0.1)
    assert.is_false(guard:can_see { 11, 0, 1 })
    assert.is_true(world:line_of_sight(AHEAD, AHEAD))
  end)

  it("blocks sight only short of the target, and hits only within range", function()
    for distance, is_clear in pairs { [0] = false, [4.99] = false, [5] = true, [50] = true } do
      always(distance)
      world:update(0.1)
      assert.equal(is_clear, guard:sees(thief))
      assert.same({ is_clear }, { world:line_of_sight(guard, thief) })
      assert.equal(distance > 5, world:raycast(ORIGIN, AHEAD, 5) == nil)
      assert.same({ distance > 10 and -1 or distance }, guard:scan { rays = 1 })
    end
  end)

  it("gives hits a point and a normal that faces the ray, whatever the filter", function()
    always(3)
    local hit = world:raycast({ 1, 1 }, { 0, 2 }, 9, { blocked_by = "nothing" })
    expect.vector({ 1, 4 }, hit.point)
    expect.vector({ 0, -1 }, hit.normal)
    always(3, { x = -0.6, y = 0.8 })
    expect.vector({ -0.6, 0.8 }, world:raycast(ORIGIN, AHEAD).normal, 1e-15)
  end)

  it("is asked as well as the world's own obstacles, and the nearer wins", function()
    local wall = world:add_wall { points = { 4, -9, 4, 9 } }
    for distance, nearest in pairs { [2] = 2, [6] = 4, [false] = 4 } do
      always(distance or nil)
      local hit = world:raycast(ORIGIN, AHEAD)
      assert.same({ nearest, nearest }, { hit.distance, guard:scan({ rays = 1 })[1] })
      assert.equal(nearest == 4 and wall or nil, hit.obstacle)
      assert.is_true(guard:view():contains { nearest - 0.1, 0 })
      assert.is_false(guard:view():contains { nearest + 0.1, 0 } or guard:can_see(thief))
    end
  end)

  it("has no part in an exact view", function()
    raycast = error
    world:add_wall { points = { 4, -9, 4, 9 } }
    assert.near(16, guard:view({ method = "exact" }):area(), 1e-9)
  end)

  it("may query the world, and then meets only the world's own obstacles", function()
    world:add_wall { points = { 8, -9, 8, 9 } }
    always(3)
    local polygon, distances = guard:view():polygon(), guard:scan { rays = 9 }
    raycast = function()
      assert(world:raycast(ORIGIN, AHEAD).distance == 8 and guard:scan({ rays = 1 })[1] == 8)
      assert(world:line_of_sight(guard, thief) and guard:can_see(thief) and guard:view():contains(thief))
      return 3
    end
    assert.same({ polygon, distances }, { guard:view():polygon(), guard:scan { rays = 9 } })
    world:update(0.1)
    assert.is_false(guard:sees(thief))
  end)

  it("may not change the world", function()
    local box = world:add_box { position = { 0, 50 }, size = { 1, 1 } }
    for _, change in ipairs {
      "thief.position = { 1, 1 }",
      "thief:remove()",
      "box.enabled = false",
      "box:remove()",
      "world:add_sphere { radius = 1 }",
      "world:add_agent {}",
      "world:update(0)",
    } do
      local chunk = assert((rawget(_G, "loadstring") or load)("local world, thief, box = ... " .. change, "=change"))
      raycast = function()
        chunk(world, thief, box)
      end
      for _, ask in ipairs(askers()) do
        expect.error_with({ "change:1:" }, ask)
      end
    end
    assert.same({ 5, 2, 1, true }, { thief.position.x, #world:agents(), #world:obstacles(), box.enabled })
  end)

  it("passes its error to the caller and leaves the world as it was", function()
    always(nil)
    world:update(0.1)
    local take, failure = event_log.listen(world, { "leave", "enter" }), {}
    local rat = world:add_agent { name = "rat", position = { 6, 1 } }
    raycast = function(_, _, _, _, target)
      if target == thief then
        return 1
      end
      error(failure)
    end
    assert.equal(failure, select(2, pcall(world.update, world, 0.1)))
    raycast = function()
      error(failure)
    end
    for _, ask in ipairs(askers()) do
      assert.equal(failure, select(2, pcall(ask)))
    end
    assert.same({ "thief", {} }, { expect.names_of(guard:visible_targets()), take() })

    always(5.5)
    rat.position, thief.position = { 4, 0 }, { 7, 0 }
    world:update(0.1)
    assert.same({ "leave guard thief", "enter guard rat" }, take())
  end)

  it("must return a distance or nothing", function()
    for _, result in ipairs { "near", {}, true, 0 / 0, -1 } do
      always(result)
      for _, ask in ipairs(askers()) do
        expect.error_with({ "raycast" }, ask)
      end
    end
    always(1, "up")
    expect.error_with({ "raycast", "normal" }, function()
      world:raycast(ORIGIN, AHEAD)
    end)
  end)
end)
