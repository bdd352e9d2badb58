local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local sight_fixture = require "spec.support.sight_fixture"

describe("handlers", function()
  local world, guard, thief, calls
  before_each(function()
    world, guard, thief = sight_fixture.new()
    calls = {}
  end)

  local function note(label)
    return function()
      calls[#calls + 1] = label
    end
  end

  local function update()
    world:update(0.1)
  end

  it("run for the agent before the world, each in the order subscribed", function()
    world:on("enter", note("world 1"))
    guard:on("enter", note("guard 1"))
    thief:on("enter", note("thief"))
    world:on("enter", note("world 2"))
    guard:on("enter", note("guard 2"))
    update()
    assert.same({ "guard 1", "guard 2", "world 1", "world 2" }, calls)
  end)

  it("run after all looking is done", function()
    local last = world:add_agent { position = { 20, 0 }, vision = { range = 16 } }
    guard:on("enter", function(observer, target)
      calls = { observer, target, last:sees(thief) }
    end)
    update()
    assert.same({ guard, thief, true }, calls)
  end)

  it("are unsubscribed one at a time, however often that is asked", function()
    local handler = note("twice subscribed")
    local unsubscribe = world:on("enter", handler)
    world:on("enter", handler)
    unsubscribe()
    unsubscribe()
    update()
    assert.same({ "twice subscribed" }, calls)
  end)

  it("may unsubscribe themselves and later ones without upsetting the rest", function()
    world:add_agent { position = { 6, 0 } }
    local stop_first, stop_third
    stop_first = world:on("enter", function()
      note("first")()
      stop_first()
      stop_third()
    end)
    world:on("enter", note("second"))
    stop_third = world:on("enter", note("third"))
    update()
    assert.same({ "first", "second", "second" }, calls)
  end)

  it("may add, move and remove, and the events for that wait for the next update", function()
    local rat = world:add_agent { name = "rat", position = { 6, 0 } }
    local take = event_log.listen(world, { "enter", "leave" })
    guard:on("enter", function(_, target)
      if target == thief then
        thief.position = { -5, 0 }
        rat:remove()
        for i = 1, 200 do -- enough to make the world's arrays grow
          world:add_agent { name = "extra" .. i, position = { i == 1 and 3 or -3, 0 } }
          world:add_circle { position = { i, 50 }, radius = 1 }
        end
      end
    end)
    update()
    assert.same({ "enter guard thief", "enter guard rat" }, take())
    update()
    assert.same({ "leave guard thief", "leave guard rat", "enter guard extra1" }, take())
  end)

  it("resume at the next handler after one raises an error", function()
    local problem = {}
    guard:on("enter", note("before"))
    guard:on("enter", function()
      error(problem)
    end)
    guard:on("enter", note("after"))
    local take = event_log.listen(world)
    local ok, raised = pcall(update)
    assert.is_false(ok)
    assert.equal(problem, raised)
    assert.same({ { "before" }, {} }, { calls, take() })
    assert.is_true(guard:sees(thief))
    thief:remove()
    update()
    assert.same({ "before", "after" }, calls)
    assert.same({ "enter guard thief", "reveal thief nil", "leave guard thief", "hide thief nil" }, take())
  end)

  it("may not call update", function()
    guard:on("enter", update)
    world:on("enter", note("world"))
    expect.error_with({ "update" }, update)
    update()
    assert.same({ "world" }, calls)
  end)

  it("may update another world", function()
    local other, other_guard = sight_fixture.new()
    other_guard:on("enter", note("other"))
    guard:on("enter", function()
      other:update(0.1)
    end)
    world:on("enter", note("own"))
    update()
    assert.same({ "other", "own" }, calls)
  end)

  it("run when update is called in a coroutine, and leave the world usable if they try to yield", function()
    guard:on("enter", note("before"))
    guard:on("enter", coroutine.yield)
    world:on("enter", note("after"))
    assert.is_false((coroutine.resume(coroutine.create(update))))
    update()
    assert.same({ "before", "after" }, calls)
  end)
end)
