local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local fixture_world = require "spec.save.fixture_world"
local perception = require "perception"
local text = require "spec.save.text"

local VERSION_1 = require "spec.save.version_1"

local function described(agent)
  local lines = {}
  for index, memory in ipairs(agent:memories()) do
    local name = memory.target and memory.target.name or "none"
    lines[index] = ("%s %g %s %s at %g"):format(name, memory.level, memory.state, memory.sense, memory.position.x)
  end
  return lines
end

describe("saved knowledge", function()
  local world, guard, thief, tower
  before_each(function()
    world, guard, thief, tower = fixture_world()
  end)

  it("of version 1 loads whole, and sends no events until the next update", function()
    local take = event_log.listen(world)
    assert.is_true(world:load_knowledge(VERSION_1))
    assert.same({}, take())
    assert.is_true(guard:sees(thief) and world:team_sees(0.5, thief) and not tower:sees(thief))
    assert.same({
      "none 1 alerted alert at 1",
      "thief 0.25 unaware sight at 15",
      "tower 0.25 unaware sight at 0",
      "none 0.25 unaware sight at 2",
    }, described(guard))
    expect.vector({ 14, 0 }, guard:memory(thief).velocity)

    -- The guard is not due to look. It hears the last noise of a rat that is gone, and a noise with no source.
    local states = {}
    guard:on("state", function(_, _, state)
      states[#states + 1] = state
    end)
    thief.position = { 25, 0 }
    world:update(0.25)
    assert.same({ "enter tower guard" }, take())
    assert.same({ "suspicious", "alerted" }, { states[1], states[2] })
    assert.same({
      "none 1 alerted alert at 1",
      "none 0.5 suspicious hearing at 2",
      "thief 0.3125 suspicious sight at 15",
      "tower 0.3125 suspicious sight at 0",
      "none 0.125 unaware hearing at -3",
    }, described(guard))
  end)

  it("is printable ASCII with no quotes, and ends with the checksum that the manual describes", function()
    assert.is_true(world:load_knowledge(VERSION_1))
    local saved = world:save_knowledge()
    assert.matches("^perception%-knowledge 1 [0-9a-f ]+$", saved)
    assert.equal(saved, text.seal(text.words(saved)))
  end)

  it("loads as a text editor may leave it", function()
    local mark = "\239\187\191"
    for _, saved in ipairs { VERSION_1 .. "\n", VERSION_1 .. "\r\n", mark .. VERSION_1, "\n " .. VERSION_1 } do
      assert.is_true(world:load_knowledge(saved))
    end
  end)

  it("is refused if any byte is changed or it is cut anywhere", function()
    local before = world:save_knowledge()
    for place = 1, #VERSION_1 do
      local start, other = VERSION_1:sub(1, place - 1), VERSION_1:sub(place, place) == "0" and "1" or "0"
      for _, damaged in ipairs { start, start .. other .. VERSION_1:sub(place + 1) } do
        local is_loaded, message = world:load_knowledge(damaged)
        assert(is_loaded == nil and message:find "damaged" or message:find "newer", damaged)
      end
    end
    assert.equal(before, world:save_knowledge())
  end)

  it("says why it is refused", function()
    local function refusal(...)
      local is_loaded, message = world:load_knowledge(...)
      assert.is_nil(is_loaded)
      return message
    end
    assert.matches("not saved knowledge", refusal "os.exit()")
    assert.matches("newer release: it has version 2", refusal((VERSION_1:gsub(" 1 ", " 2 ", 1))))
    assert.matches("list of 3 agents, and this list has 2", refusal(VERSION_1, { guard, thief }))
    local words = text.words(VERSION_1)
    words[10] = "7fffffff" -- the number of memories
    assert.matches("damaged", refusal(text.seal(words)))
    world:add_agent {}
    assert.matches("list of 3 agents, and this world has 4", refusal(VERSION_1))
    assert.same({}, guard:memories())
  end)

  it("goes to the agents at the same places, and keeps a memory of one that is gone", function()
    local twin = world:add_agent { name = "twin", position = { 99, 0 }, awareness = {} }
    thief.position = { 5, 0 }
    world:update(1)
    local saved = world:save_knowledge { thief, false, guard }
    assert.is_true(world:load_knowledge(saved, { tower, guard, twin }))
    assert.same({ { "tower 0.25 unaware sight at 5", "none 0.25 unaware sight at 0" }, {} }, {
      described(twin),
      described(guard),
    })
    assert.same({ { tower }, {} }, { twin:visible_targets(), tower:visible_targets() })
    thief:remove()
    for _, gone in ipairs { false, thief } do
      assert.is_true(world:load_knowledge(saved, { gone, false, guard }))
      assert.equal("none 0.25 unaware sight at 5", described(guard)[1])
    end
  end)

  it("leaves other agents their knowledge, their noises and their turns", function()
    local function play(with_load)
      world, guard, thief, tower = fixture_world()
      local saved, take, log = world:save_knowledge { tower }, event_log.listen(world), {}
      tower.vision = nil
      for step = 1, 16 do
        thief.position = { step, 0 }
        world:noise { source = thief, range = 6, level = 0.125 }
        assert(step ~= 8 or not with_load or world:load_knowledge(saved, { tower }))
        world:update(0.125)
        log[step] = { take(), described(guard), guard:memory(thief).velocity.x }
      end
      return log
    end
    assert.same(play(false), play(true))
  end)

  it("keeps what still applies after a profile has changed, with no event", function()
    guard:alert(thief, { level = 1 })
    world:update(0)
    local saved, take = world:save_knowledge(), event_log.listen(world)
    guard.awareness = { states = { wary = 0.5, angry = 0.9 } }
    assert.is_true(world:load_knowledge(saved))
    assert.equal("angry", guard:memory(thief).state)
    world:update(0)
    assert.same({}, take())
    guard.awareness = nil
    assert.is_true(world:load_knowledge(saved))
    assert.same({}, guard:memories())
  end)

  it("holds the state events that a handler's error held up, and replaces the agent's own", function()
    local states = {}
    world:on("state", function(_, _, state)
      states[#states + 1] = state
      assert(#states > 1, "the handler fails")
    end)
    guard:alert(thief, { level = 1 })
    assert.is_false(pcall(world.update, world, 0))
    assert.is_true(world:load_knowledge(world:save_knowledge()))
    world:update(0)
    assert.same({ "suspicious", "alerted" }, states)
  end)

  it("needs a string, and a list of this world's agents with none twice", function()
    local stranger = perception.world():add_agent {}
    for message, call in pairs {
      ["'saved' must be a string"] = { "load_knowledge" },
      ["'agents' must be a list of agents"] = { "save_knowledge", guard },
      ["also item 1"] = { "save_knowledge", { guard, thief, guard } },
      ["agents[2]"] = { "load_knowledge", VERSION_1, { guard, true, tower } },
      ["another world"] = { "save_knowledge", { stranger } },
    } do
      expect.error_with({ message }, function()
        world[call[1]](world, call[2], call[3])
      end)
    end
  end)

  it("cannot be saved or loaded inside a handler or a rule", function()
    local messages = {}
    local function try()
      messages[#messages + 1] = select(2, pcall(world.save_knowledge, world))
      messages[#messages + 1] = select(2, pcall(world.load_knowledge, world, VERSION_1))
    end
    tower.vision = { range = 6, fov = 360, rule = try }
    thief.position, guard.vision = { 0, -9 }, nil
    world:on("enter", try)
    world:update(1)
    assert.equal(4, #messages)
    for _, message in ipairs(messages) do
      assert.matches("inside a handler, a rule or the game's raycast", message)
    end
  end)
end)
