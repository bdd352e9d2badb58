-- Features of sight and light that have specs of their own, used at once.
local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local perception = require "perception"

for axes, up in pairs { screen = -1, ["z-up"] = 1 } do
  describe("in a dark side view with " .. axes .. " axes, a platform that blocks only from above", function()
    local world, platform, guard, thief

    -- The guard stands on the ground, and the thief over it on the platform, which is 4 high.
    before_each(function()
      world = perception.world { axes = axes, side_view = true, ambient = 0 }
      local above = perception.side({ -5, 0 }, { 1, 0 }, { 0, up }, axes)
      platform = world:add_wall { points = { -5, 4 * up, 5, 4 * up }, blocks_from = above }
      guard = world:add_agent { eye_height = 1, vision = { range = 20, min_strength = 0.1 } }
      thief = world:add_agent { position = { 0, 4 * up }, eye_height = 1, vision = guard.vision }
    end)

    it("lets a flashlight shine up through it, whichever way its holder faces", function()
      world:add_light { follows = guard, range = 8, fov = 30 }
      assert.equal("too_dark", guard:explain(thief).reason)
      for _, heading in ipairs { 0, 180 } do
        guard.heading, guard.pitch = heading, 80
        world:update(0)
        assert.equal(0.5, world:light_at(thief))
        assert.is_true(guard:sees(thief))
        assert.equal(platform, thief:explain(guard).obstacle)
      end
    end)

    it("shades the ground from a torch on it, unless the holder ignores it", function()
      local torch = world:add_light { follows = thief, range = 8 }
      assert.equal(0, world:light_at(guard))
      assert.is_false(torch:view():contains(guard.eye))
      thief.ignore = platform
      assert.equal(0.5, world:light_at(guard))
      assert.is_true(torch:view():contains(guard.eye))
      assert.equal(0.5, thief:explain(guard).strength)
    end)

    it("dims both the light and the look from above, once it is see-through", function()
      world:add_light { position = { 0, 5 * up }, range = 8 }
      platform.opacity = 0.5
      assert.equal(0.25, world:light_at(guard))
      assert.equal(0.125, thief:explain(guard).strength)
      assert.equal(1, guard:explain(thief).strength)
    end)

    it("makes the ground safe under a lamp, and its top dangerous", function()
      world:add_light { position = { 0, 9 * up }, range = 8 }
      assert.same({ 0 }, { world:danger(thief, { 1, 0 }) })
      assert.same({ 0.5, guard }, { world:danger(thief, { 0, 4 * up }) })
    end)

    it("leaves a fog with min_strength clear only where the lamp reaches", function()
      world:add_light { position = { 0, 9 * up }, range = 8 }
      local fog = world:fog { position = { -0.5, -10.5 }, columns = 1, rows = 21, min_strength = 0.1 }
      fog:update()
      assert.same({ "visible", "hidden" }, { fog:at { 0, 5 * up }, fog:at { 0, 3 * up } })
    end)
  end)
end

describe("an army in a group, with team_sees_all and a budget of one look,", function()
  local world, army, enemies, events

  -- Each of three units has two enemies of its own, 2 and 4 away.
  before_each(function()
    world, enemies = perception.world(), {}
    local vision = perception.vision { range = 5, lose_range = 7, max_targets = 1, team_sees_all = true }
    army = world:group(3)
    for slot = 1, 3 do
      army:set(
        slot,
        world:add_agent { name = "unit" .. slot, team = "red", position = { 0, 100 * slot }, vision = vision }
      )
      for x = 2, 4, 2 do
        enemies[#enemies + 1] = world:add_agent { name = "enemy" .. #enemies + 1, position = { x, 100 * slot } }
      end
    end
    events = event_log.listen(world, { "enter", "hide" })
  end)

  local function revealed()
    local seen = {}
    for _, enemy in ipairs(enemies) do
      seen[#seen + 1] = world:team_sees("red", enemy) and enemy or nil
    end
    return seen
  end

  it("reveals every enemy at once, while its units pick their targets in turn", function()
    world:update(0.1, 1)
    assert.same(enemies, revealed())
    assert.same({ enemies[1], false, false }, army:nearest_targets())
    world:update(0.1, 1)
    world:update(0.1, 1)
    assert.same({ enemies[1], enemies[3], enemies[5] }, army:nearest_targets())
    assert.same({ "enter unit1 enemy1", "enter unit2 enemy3", "enter unit3 enemy5" }, events())
  end)

  it("hides what it has marched away from, but for the target of a unit that has not looked again", function()
    world:update(0.1)
    army:set_poses { -4, 100, 0, 0, -9, 200, 0, 0, -2, 300, 0, 0 }
    events()
    world:update(0.1, 1)
    expect.names("enemy1 enemy3 enemy5 enemy6", revealed())
    assert.same({ "hide enemy2 red", "hide enemy4 red" }, events())
    world:update(0.1, 1)
    assert.same({ "hide enemy3 red" }, events())
  end)

  it("reveals only what is lit, and more when a unit with a torch comes near", function()
    world.ambient = 0
    world:add_light { follows = army:get(2), range = 3 }
    world:update(0.1, 0)
    expect.names("enemy3", revealed())
    army:set_poses { 0, 100, 0, 0, 3, 300, 0, 0, 0, 300, 0, 0 }
    world:update(0.1, 0)
    expect.names("enemy5 enemy6", revealed())
  end)

  it("takes the same turns after a restore, and after a load", function()
    world:update(0.1, 1)
    local snapshot, saved = world:snapshot(), world:save_knowledge()
    local function play_on()
      events()
      army:set_poses { -2, 100, 0, 0, 0, 200, 0, 0, 0, 300, 0, 0 } -- only lose_range keeps enemy2
      world:update(0.1, 1)
      assert.same({ "enter unit2 enemy3" }, events())
      assert.same(enemies, revealed())
      army:set_poses { -9, 100, 0, 0, -9, 200, 0, 0, -9, 300, 0, 0 }
      world:update(0.1)
    end
    play_on()
    army:get(2):remove()
    world:restore(snapshot)
    play_on()
    assert(world:load_knowledge(saved))
    play_on()
  end)
end)

describe("a rider with a torch, in smoke that it ignores,", function()
  it("lights and sees others in full, and is seen through the smoke", function()
    local world = perception.world { ambient = 0 }
    local smoke = world:add_circle { radius = 2, opacity = 0.5, opacity_depth = 1 }
    local rider = world:add_agent { ignore = smoke, body = world:add_box { size = { 1, 1 } }, vision = { range = 9 } }
    local guard = world:add_agent { position = { 4, 0 }, vision = rider.vision }
    world:add_light { follows = rider, range = 8 }
    assert.equal(0.5, rider:explain(guard).strength)
    assert.near(0.25, guard:explain(rider).strength, 1e-9)
    assert.near(0.5, world:danger(rider, { 1, 0 }), 1e-9)
  end)
end)
