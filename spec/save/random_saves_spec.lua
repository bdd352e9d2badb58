local Game = require "spec.save.game"
local Random = require "spec.support.random"
local command = require "spec.cli.command"
local support = require "spec.files.support"
local text = require "spec.save.text"

-- Returns the moment, the save, and the rest of the game that never stopped.
local function play_and_save(seed)
  local moment = Random.new(seed + 5000):whole(0, Game.LENGTH - 30)
  local game = Game.new(seed):set_up():play_until(moment)
  return moment, game.world:save_knowledge(), game:finish()
end

local function assert_same_lines(expected, found, seed)
  local next_found = found:gmatch "[^\n]+"
  for line in expected:gmatch "[^\n]+" do
    local other = next_found()
    if line ~= other then
      error(("seed %d: expected\n%s\nand got\n%s"):format(seed, line, tostring(other)))
    end
  end
  assert.is_nil(next_found())
end

describe("a game that is saved at a random moment", function()
  it("goes on with the same events and memories in a new world, and after saving that", function()
    for seed = 1, tonumber(os.getenv "SAVE_SEEDS") or 60 do
      local moment, saved, rest = play_and_save(seed)
      assert.is_true(select(2, rest:gsub("state", "")) > 0)
      local game = Game.resume(seed, moment, saved)
      assert.same({}, game.log)
      local again = game.world:save_knowledge()
      assert_same_lines(rest, game:finish(), seed)
      assert_same_lines(rest, Game.resume(seed, moment, again):finish(), seed)
    end
  end)

  it("goes on the same in a world that has already played, and in its own", function()
    for seed = 1, 15 do
      local moment, saved, rest = play_and_save(seed)
      local used = Game.new(seed):play_until(moment):set_up()
      used.world:update(3)
      used.world:noise { position = { 0, 0 }, range = 30, data = {} }
      used.world:agents()[1]:forget()
      for _, game in ipairs { used, Game.new(seed):set_up():play_until(moment) } do
        assert.is_true(game.world:load_knowledge(saved))
        assert_same_lines(rest, game:finish(), seed)
      end
    end
  end)

  it("goes on the same in a new process", function()
    local path = os.tmpname()
    finally(function()
      os.remove(path)
    end)
    for seed = 101, 103 do
      local moment, saved, rest = play_and_save(seed)
      support.write(path, saved)
      local process =
        assert(io.popen(("%s spec/save/resume.lua %d %d '%s'"):format(command.INTERPRETER, seed, moment, path)))
      assert_same_lines(rest, process:read "*a", seed)
      process:close()
    end
  end)
end)

-- A checked build validates the world after each load and each update.
describe("a damaged save", function()
  it("is refused with a message and no change, or gives a world that can play on and be saved", function()
    local outcomes = { loaded = 0, refused = 0 }
    for seed = 1, tonumber(os.getenv "SAVE_SEEDS") or 12 do
      local random = Random.new(seed)
      local world = Game.new(seed):set_up():play_until(10 + seed % 30).world
      local saved = world:save_knowledge()
      for _ = 1, 40 do
        local before = world:save_knowledge()
        local is_loaded, message = world:load_knowledge(text.damage(random, saved))
        if is_loaded then
          assert.is_true(world:load_knowledge(world:save_knowledge()))
          local snapshot, checksum = world:snapshot(), world:checksum()
          world:update(random:pick { 0, 0.2, 1e12 }, random:maybe(0.5, 2))
          for _, agent in ipairs(world:agents()) do
            agent:memories()
          end
          assert.is_true(world:load_knowledge(world:save_knowledge()))
          world:restore(snapshot)
          assert.equal(checksum, world:checksum())
          world:update(0.2)
          outcomes.loaded = outcomes.loaded + 1
        else
          assert.is_true(type(message) == "string" and before == world:save_knowledge())
          outcomes.refused = outcomes.refused + 1
        end
      end
    end
    assert.is_true(outcomes.loaded > 50 and outcomes.refused > 50)
  end)

  it("is refused wherever it is cut short, even with the right checksum", function()
    local world = Game.new(1):set_up():play_until(12).world
    local saved = world:save_knowledge()
    local words = text.words(saved)
    for length = 0, #saved - 1 do
      assert.is_nil((world:load_knowledge(saved:sub(1, length))))
    end
    while table.remove(words) do
      assert.is_nil((world:load_knowledge(text.seal(words))))
    end
    assert.equal(saved, world:save_knowledge())
  end)
end)
