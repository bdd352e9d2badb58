-- What a recording does to a world, and what goes into its page. spec/page checks what the page then shows.
local Game = require "spec.support.rollback_game"
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

local function data_of(recording)
  return (assert(recording:html():match '<template id="recording"(.*)</template>'))
end

local function log_of(recording)
  local lines = {}
  for text in data_of(recording):gmatch "<q [^>]*>(.-)</q>" do
    lines[#lines + 1] = text
  end
  return table.concat(lines, " ")
end

-- A page holds the name of each verdict that some look had.
local function has_verdict(recording, verdict)
  return data_of(recording):find("<p>" .. verdict .. "</p>", 1, true) ~= nil
end

describe("a recording", function()
  local world, guard, thief
  before_each(function()
    world = perception.world()
    guard = world:add_agent { name = "guard", vision = { range = 10, fov = 90 } }
    thief = world:add_agent { name = "thief", position = { 5, 0 } }
  end)

  it("gives one page that needs no other file", function()
    local recording = world:record()
    world:update(1)
    local page = recording:html()
    assert.matches("^<!DOCTYPE html>.*<style>.*<p>guard</p>.*<script.*</html>\n$", page)
    assert.is_nil(page:find "https?:" or page:find " src=" or page:find " href=" or page:find "\nimport ")
    assert.equal(page, recording:html())
  end)

  it("keeps the last 30 seconds, or as many as asked", function()
    local usual, short = world:record(), world:record { seconds = 25 }
    for second = 10, 100, 10 do
      usual:log(second)
      short:log(second)
      world:update(10)
    end
    assert.equal("70 80 90 100", log_of(usual))
    assert.equal("80 90 100", log_of(short))
  end)

  it("explains the targets in range, or those that it watches at any distance", function()
    local far = world:add_agent { position = { 50, 0 } }
    local usual, one, list = world:record(), world:record { watch = far }, world:record { watch = { far, thief, far } }
    world:update(1)
    assert.same({ true, false }, { has_verdict(usual, "visible"), has_verdict(usual, "out_of_range") })
    assert.same({ false, true }, { has_verdict(one, "visible"), has_verdict(one, "out_of_range") })
    assert.same({ true, true }, { has_verdict(list, "visible"), has_verdict(list, "out_of_range") })
  end)

  it("names the layer that no zone reaches", function()
    guard.vision, thief.layer = { range = 3, zones = { { range = 9, targets = "default" } } }, "cloaked"
    local recording = world:record { watch = thief }
    world:update(1)
    assert.matches("for layer &quot;cloaked&quot;", data_of(recording))
  end)

  it("keeps its page when stopped, and leaves others running", function()
    local stopped, running = world:record(), world:record()
    world:update(1)
    stopped:stop()
    local page = stopped:html()
    world:add_wall { points = { 2, -1, 2, 1 } }
    stopped:log "late"
    world:update(1)
    stopped:stop()
    assert.equal(page, stopped:html())
    assert.is_true(has_verdict(running, "blocked"))
  end)

  it("calls no rule or raycast of its own", function()
    local function calls_in_a_game(is_recorded)
      local calls = {}
      local function raycast(_, direction)
        calls[#calls + 1] = tostring(direction)
        return direction.y > 0.3 and 0.5 or nil
      end
      local function rule(_, target)
        calls[#calls + 1] = target.name
        return #calls % 3 > 0
      end
      local night = perception.world { raycast = raycast, ambient = 0.2 }
      night:add_light { range = 9 }
      for number = 1, 6 do
        local vision = { range = 9, fov = 200, max_targets = number, rule = rule }
        night:add_agent { name = "agent " .. number, position = { number, number % 3 }, radius = 0.2, vision = vision }
      end
      local recording = is_recorded and night:record { watch = night:agents() }
      night:update(1)
      night:update(1)
      assert.is_true(not recording or has_verdict(recording, "rule") and has_verdict(recording, "blocked"))
      return calls
    end
    assert.same(calls_in_a_game(false), calls_in_a_game(true))
  end)

  it("changes no event, checksum or save, through restores and loads", function()
    for seed = 1, 6 do
      local function transcript(is_recorded)
        local game, random, lines = Game.new(seed), Random.new(seed), {}
        local recording = is_recorded and game.world:record { seconds = 1 }
        local snapshot, saved = game.world:snapshot(), game.world:save_knowledge()
        for step = 1, 80 do
          lines[step] = game:play(100 * seed + step) .. game.world:checksum() .. game.world:save_knowledge()
          if random:chance(0.1) then
            game.world:restore(snapshot)
          elseif random:chance(0.1) then
            game.world:load_knowledge(saved)
          end
        end
        assert.is_true(not recording or has_verdict(recording, "visible"))
        return lines
      end
      assert.same(transcript(false), transcript(true))
    end
  end)

  it("leaves a later handler no events from before it", function()
    local recording, count = world:record(), 0
    world:update(1)
    world:on("enter", function()
      count = count + 1
    end)
    world:update(1)
    assert.is_true(count == 0 and has_verdict(recording, "visible"))
  end)

  it("keeps nothing of an update that a rule's error undid", function()
    local recording = world:record()
    world:update(1)
    local page = recording:html()
    guard.vision = { range = 10, rule = error }
    assert.is_false(pcall(world.update, world, 1))
    assert.equal(page, recording:html())
  end)

  it("can be started, written to, read and stopped in a handler", function()
    local first, second, seen = world:record(), nil, nil
    guard:on("enter", function()
      first:log "spotted"
      seen, second = has_verdict(first, "visible"), world:record()
      first:stop()
    end)
    world:update(1)
    assert.same({ true, "spotted", false }, { seen, log_of(first), has_verdict(second, "visible") })
    world:update(1)
    assert.is_true(has_verdict(second, "visible"))
  end)

  it("keeps its world alive, and is collected when dropped", function()
    local recording = perception.world():record()
    memory.collect()
    recording:log "still here"
    assert.matches("</html>", recording:html())
    assert.equal(
      0,
      memory.survivors_of(function()
        return { world:record { watch = thief } }
      end)
    )
  end)

  it("makes no garbage in an update", function()
    local recording = world:record { seconds = 1 }
    local places = { { 5, 0 }, { -5, 0 } }
    guard.team = 4.5
    local garbage = memory.garbage_of(function(round)
      thief.position = places[round % 2 + 1]
      world:update(0.1)
    end)
    assert.same({ 0, true }, { garbage, has_verdict(recording, "outside_fov") })
  end)

  it("names what is wrong", function()
    local recording, gone = world:record(), world:add_agent {}
    gone:remove()
    for words, fields in pairs {
      [{ "record", "'seconds'", "above 0" }] = { seconds = 0 },
      [{ "'seconds'", "finite" }] = { seconds = math.huge },
      [{ "'second'", "did you mean 'seconds'" }] = { second = 5 },
      [{ "'watch'", "an agent or a list of agents" }] = { watch = "thief" },
      [{ "watch[2]", "removed" }] = { watch = { thief, gone } },
      [{ "watch", "another world" }] = { watch = perception.world():add_agent {} },
    } do
      expect.error_with(words, function()
        world:record(fields)
      end)
    end
    expect.error_with({ "log", "'text'", "string" }, function()
      recording:log {}
    end)
  end)
end)
