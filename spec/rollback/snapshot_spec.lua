local collector = require "spec.support.collector"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

describe("a restore", function()
  local world, guard, thief, log

  local function listen(event)
    world:on(event, function(subject, target)
      log[#log + 1] = ("%s %s %s"):format(event, subject.name, event == "hear" and target.data or target.name)
    end)
  end

  before_each(function()
    world, log = perception.world(), {}
    guard = world:add_agent { name = "guard", vision = { range = 10 }, hearing = {}, awareness = {} }
    thief = world:add_agent { name = "thief", position = { 5, 0 } }
  end)

  it("sends no events, and the same ones follow it", function()
    listen "enter"
    listen "leave"
    local unseen = world:snapshot()
    world:update(0.1)
    local seen = world:snapshot()
    world:restore(unseen)
    assert.is_false(guard:sees(thief))
    world:update(0.1)
    world:restore(seen)
    world:update(0.1)
    assert.same({ "enter guard thief", "enter guard thief" }, log)
  end)

  it("brings back the very handles that were removed, with their handlers, and removes what was added", function()
    guard:on("enter", function(_, target)
      log[#log + 1] = target
    end)
    local wall, torch = world:add_wall { points = { 9, -1, 9, 1 } }, world:add_light { range = 1 }
    local snapshot = world:snapshot()
    local added = { world:add_agent {}, world:add_circle { radius = 1 }, world:add_light { range = 1 } }
    for _, object in ipairs { guard, wall, torch } do
      object:remove()
    end
    world:restore(snapshot)
    assert.same({ { guard, thief }, { wall }, { torch } }, { world:agents(), world:obstacles(), world:lights() })
    assert.same({ false, false, false }, { guard.removed, wall.removed, torch.removed })
    assert.same({ true, true, true }, { added[1].removed, added[2].removed, added[3].removed })
    assert.equal(1, added[2].radius)
    assert.equal("agent #3", tostring(world:add_agent { position = { 50, 0 } }))
    world:update(0)
    assert.same({ thief }, log)
  end)

  it("brings back what the game dropped long ago", function()
    coroutine.wrap(function()
      world:add_agent { name = "spy", vision = { range = 7 }, body = world:add_box { name = "coat", size = { 1, 1 } } }
    end)()
    local snapshot = world:snapshot()
    world:agents()[3]:remove()
    world:obstacles()[1]:remove()
    for round = 1, 200 do
      world:add_agent({}):remove()
      world:add_circle({ radius = 1 }):remove()
      world:update(0)
      if round % 50 == 0 then
        memory.collect()
      end
    end
    world:restore(snapshot)
    local spy = world:agents()[3]
    assert.same({ "spy", 7, "coat" }, { spy.name, spy.vision.range, spy.body.name })
  end)

  it("gives a removed object the fields that it had, in any order of snapshots", function()
    local crate = world:add_box { size = { 1, 1 } }
    local alive = world:snapshot()
    thief.position, crate.position = { 1, 0 }, { 1, 0 }
    thief:remove()
    crate:remove()
    local dead = world:snapshot()
    world:restore(alive)
    thief.position, crate.position, thief.name = { 2, 0 }, { 2, 0 }, "other"
    world:restore(dead)
    assert.same(
      { true, 1, "thief", true, 1 },
      { thief.removed, thief.position.x, thief.name, crate.removed, crate.position.x }
    )
  end)

  it("puts back which table `data` names, even one that was made on first use, but not what it holds", function()
    local snapshot = world:snapshot()
    guard.name = "captain"
    local first = guard.data
    first.health = 3
    guard.data = nil
    local emptied = world:snapshot()
    local second = guard.data
    world:restore(snapshot)
    assert.equal(first, guard.data)
    assert.same({ health = 3 }, guard.data)
    world:restore(emptied)
    assert.equal(second, guard.data)
    assert.are_not.equal(first, second)
  end)

  it("puts back a name on an agent that has since got its first handler", function()
    local snapshot = world:snapshot()
    thief.name = nil
    thief:on("enter", print)
    world:restore(snapshot)
    assert.equal("thief", thief.name)
  end)

  it("puts back which profile an agent has, as that has been reloaded since", function()
    local text = "return { wits = awareness { fill_time = 0, states = { a = 0.1, b = 0.2, c = 0.3 } } }"
    local rules, reload = perception.load_rules("rules", {
      read = function()
        return text
      end,
    })
    guard.awareness = rules.wits
    world:update(0.1)
    local snapshot = world:snapshot()
    guard.awareness, text = nil, "return { wits = awareness { states = { z = 0.5 } } }"
    assert(reload())
    world:restore(snapshot)
    assert.equal(rules.wits, guard.awareness)
    world:update(0.1)
    assert.equal("z", guard:memory(thief).state)
  end)

  it("puts back unheard noises with their data, and the events that an error left unsent", function()
    world:on("hear", function(_, noise)
      assert(noise.data ~= "crash", "the handler's error")
    end)
    listen "hear"
    world:noise { source = thief, range = 9, data = "crash" }
    world:noise { source = thief, range = 9, data = "step" }
    assert.is_false((pcall(world.update, world, 0)))
    world:noise { source = thief, range = 9, data = "cough" }
    thief:remove()
    local snapshot = world:snapshot()
    for _ = 1, 2 do
      log = {}
      world:update(0)
      assert.same({ "hear guard crash", "hear guard step", "hear guard cough" }, log)
      world:noise { position = { 0, 0 }, range = 9, data = "later" }
      world:restore(snapshot)
    end
  end)

  it("puts back the slots of groups, refills their buffers, and empties a newer group", function()
    local group = world:group { guard, false, thief }
    group:set_poses { 1, 2, 0, 30, 0, 0, 0, 0, 3, 4, 0, 60 }
    local snapshot, newer = world:snapshot(), world:group { thief }
    guard.position = { 9, 9 }
    group:set(1, nil)
    group:set(2, guard)
    world:restore(snapshot)
    assert.same({ guard, nil, thief }, { group:get(1), group:get(2), group:get(3) })
    assert.is_nil(newer:get(1))
    thief.position = { 7, 7 }
    group:set_poses()
    assert.same({ { 1, 2, 0, 30 }, { 3, 4, 0, 60 } }, { { guard:pose() }, { thief:pose() } })
    expect.error_with({ "already in slot 1" }, function()
      group:set(2, guard)
    end)
  end)
end)

describe("a snapshot", function()
  it("belongs to one world, and refuses anything else", function()
    local world, other = perception.world(), perception.world()
    for name, argument in pairs { snapshot = "'into'", restore = "'snapshot'" } do
      expect.error_with({ name, argument, "of another world" }, function()
        world[name](world, other:snapshot())
      end)
      expect.error_with({ name, argument, "must be a snapshot", "got a table" }, function()
        world[name](world, {})
      end)
    end
  end)

  it("cannot be taken, restored or summed in a handler, a rule or the game's raycast", function()
    local world, snapshot
    local tried = {}
    local function try(place)
      return function()
        for _, name in ipairs { "snapshot", "restore", "checksum" } do
          expect.error_with({ name, "inside a handler, a rule or the game's raycast" }, function()
            world[name](world, snapshot)
          end)
        end
        tried[place] = true
      end
    end
    world = perception.world { raycast = try "raycast" }
    world:add_agent { vision = { range = 5, rule = try "rule" } }
    world:add_agent { position = { 1, 0 } }
    world:on("enter", try "handler")
    snapshot = world:snapshot()
    world:update(0)
    assert.same({ raycast = true, rule = true, handler = true }, tried)
  end)

  it("may outlive its world's close", function()
    local world = perception.world()
    local survivors = memory.survivors_of(function()
      local agent = world:add_agent { sight_points = { { 0, 0 } } }
      local snapshot = world:snapshot()
      agent:remove()
      world:close()
      for _, name in ipairs { "snapshot", "restore", "checksum" } do
        expect.error_with({ "the world is closed" }, function()
          world[name](world, snapshot)
        end)
      end
      return { snapshot }
    end)
    assert.equal(0, survivors) -- so its finalizer has run
  end)

  it("says so if a finalizer kept it past its own", function()
    local world = perception.world()
    local snapshot = collector.revive(function()
      return world:snapshot()
    end)
    collector.restart()
    memory.collect()
    expect.error_with({ "garbage-collected" }, function()
      world:restore(snapshot)
    end)
  end)

  it("makes no garbage when it is taken into another, or restored", function()
    local world = perception.world()
    local agent, door = world:add_agent { hearing = {} }, world:add_box { size = { 1, 1 } }
    local tiles, visions = world:add_tiles { cells = { "..." } }, { perception.vision { range = 1 } }
    local ring, noise =
      { world:snapshot(), world:snapshot(), world:snapshot() }, { source = agent, range = 1, data = 1 }
    local garbage = memory.garbage_of(function(round)
      door.heading, agent.vision = round, visions[round % 2]
      tiles:set(round % 3 + 1, 1, round % 2 == 0)
      world:noise(noise)
      assert(world:snapshot(ring[round % 3 + 1]) == ring[round % 3 + 1])
      world:restore(ring[(round + 1) % 3 + 1])
      world:update(0)
    end)
    assert.equal(0, garbage)
  end)

  it("keeps alive only what it can bring back, and only while it lives", function()
    local world, kept = perception.world(), {} -- luacheck: ignore kept (it only keeps snapshots alive)
    local function add_some()
      return { world:add_agent {}, world:add_circle { radius = 1 }, world:add_light { range = 1 } }
    end
    local function removed(objects)
      for _, object in ipairs(objects) do
        object:remove()
      end
      return objects
    end
    kept.old = world:snapshot()
    assert.equal(
      0,
      memory.survivors_of(function()
        local objects = add_some()
        world:snapshot()
        return removed(objects)
      end)
    )
    assert.equal(
      3,
      memory.survivors_of(function()
        local objects = add_some()
        kept.newer = world:snapshot()
        return removed(objects)
      end)
    )
  end)
end)
