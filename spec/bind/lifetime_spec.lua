local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local sight_fixture = require "spec.support.sight_fixture"

describe("the collector", function()
  it("takes a world whose handlers, rules and data refer back to it", function()
    local survivors = memory.survivors_of(function()
      local world, guard, thief = sight_fixture.new()
      local function refer_back()
        return world ~= guard
      end
      local box = world:add_box { size = { 1, 1 }, data = { world = world } }
      guard.vision, guard.body, thief.data.hunter = { range = 10, rule = refer_back }, box, guard
      guard:on("enter", refer_back)
      world:on("leave", refer_back)
      world:update(0.1)
      thief:remove()
      return { world, guard, thief, box, box.data, thief.data, refer_back }
    end)
    assert.equal(0, survivors)
  end)

  it("spares a world while one handle is held", function()
    local guard = select(2, sight_fixture.new())
    memory.collect()
    guard.position = { 1, 0 }
    assert.is_true(guard:can_see { 11, 0 })
  end)

  it("spares the handles, data, rules and handlers that only the world holds", function()
    local world, asked = sight_fixture.new(), {}
    local survivors = memory.survivors_of(function()
      local vision = {
        range = 1,
        rule = function(observer)
          asked[#asked + 1] = observer.data.word
        end,
      }
      local agent = world:add_agent { position = { 6, 0 }, vision = vision, data = { word = "rule" } }
      agent:on("enter", function()
        asked[#asked + 1] = "handler"
      end)
      return { agent, world:add_sphere { position = { 0, 50 }, radius = 1 } }
    end)
    world:update(0.1)
    assert.same({ 2, { "rule", "handler" } }, { survivors, asked })
  end)

  it("takes removed handles once their events are sent", function()
    local world, guard = sight_fixture.new()
    local survivors = memory.survivors_of(function()
      local agent = world:add_agent { position = { 3, 0 }, vision = { range = 10 } }
      local ball = world:add_sphere { position = { 0, 50 }, radius = 1 }
      agent:on("leave", function()
        return agent
      end)
      world:update(0.1)
      agent:remove()
      ball:remove()
      world:update(0.1)
      return { agent, agent.data, ball, ball.data }
    end)
    assert.equal(0, survivors)
    expect.names("thief", guard:visible_targets())
  end)

  it("takes a body that is removed, which its agent no longer names", function()
    local world, guard = sight_fixture.new()
    local survivors = memory.survivors_of(function()
      local body = world:add_circle { radius = 1 }
      guard.body = body
      body:remove()
      return { body }
    end)
    guard:remove()
    assert.equal(0, survivors)
    assert.is_nil(guard.body)
  end)

  it("spares a removed agent until its events are sent", function()
    local world = sight_fixture.new()
    world:update(0.1)
    local take = event_log.listen(world)
    world:agents()[2]:remove()
    memory.collect()
    world:add_agent { name = "newcomer", position = { -5, 0 } }
    world:update(0.1)
    assert.same({ "leave guard thief", "hide thief nil" }, take())
  end)

  it("takes an unsubscribed handler and a replaced rule", function()
    local world, guard = sight_fixture.new()
    local survivors = memory.survivors_of(function()
      local function callback()
        return guard ~= nil
      end
      guard.vision = { range = 10, rule = callback }
      local unsubscribe = world:on("enter", callback)
      world:update(0.1)
      unsubscribe()
      guard.vision = { range = 10 }
      world:update(0.1)
      return { callback }
    end)
    assert.equal(0, survivors)
    assert.equal(2, #world:agents())
  end)

  it("may run a game's finalizer just before the world's, which can still use a group's buffer", function()
    local pointer
    memory.survivors_of(function()
      local world = sight_fixture.new()
      local group = world:group(world:agents())
      return {
        memory.with_finalizer(function() -- younger than both, so finalized first
          pointer = group:pointer()
        end),
      }
    end)
    assert.equal("userdata", type(pointer))
  end)

  it("may run a game's finalizer after the world's, which gets an answer or an error", function()
    local outcome, has_finished
    memory.survivors_of(function()
      local world, guard
      local entity = memory.with_finalizer(function() -- older than the world, so finalized later
        outcome = { pcall(guard.can_see, guard, { 1, 0 }) }
        pcall(world.update, world, 0.1)
        pcall(world.add_sphere, world, { radius = 1 })
        pcall(guard.remove, guard)
        pcall(tostring, guard)
        has_finished = true
      end)
      world, guard = sight_fixture.new()
      return { entity }
    end)
    assert.is_true(has_finished)
    assert.is_true(outcome[2] == true or outcome[2]:find("world") ~= nil)
  end)
end)
