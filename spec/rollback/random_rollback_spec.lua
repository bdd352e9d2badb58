local Game = require "spec.support.rollback_game"
local Random = require "spec.support.random"
local core = require "perception.core"

local SEEDS, STEPS, SLOTS = tonumber(os.getenv "ROLLBACK_SEEDS") or 5, 120, 6

-- A world that has made the same moves with no snapshot, no checksum and no query.
local function played_straight(seed, moves)
  local game = Game.new(seed)
  for index = 1, #moves - 1 do
    game:play(moves[index])
  end
  return game:play(moves[#moves]), game.world:checksum()
end

local function with_move(moves, move)
  local longer = {}
  for index, earlier in ipairs(moves) do
    longer[index] = earlier
  end
  longer[#longer + 1] = move
  return longer
end

describe("snapshots that are taken, restored and dropped at random", function()
  for seed = 1, SEEDS do
    it("give the state that each had, and the game that a world without them plays, with seed " .. seed, function()
      local game, random, saved, moves, restores = Game.new(seed), Random.new(seed), {}, {}, 0
      local world = game.world
      for step = 1, STEPS do
        local slot, luck = random:whole(1, SLOTS), random:real(0, 1)
        local old = saved[slot]
        if luck < 0.4 then
          saved[slot] = { snapshot = world:snapshot(old and random:maybe(0.7, old.snapshot)), moves = moves }
          saved[slot].text, saved[slot].checksum = game:text(), random:maybe(0.5, world:checksum())
        elseif luck < 0.65 and old then
          world:restore(old.snapshot)
          moves, restores = old.moves, restores + 1
          assert.equal(old.text, game:text())
          assert(not old.checksum or old.checksum == world:checksum(), "the checksum should be as it was")
        elseif luck > 0.9 then
          saved[slot] = nil
          collectgarbage()
        end
        moves = with_move(moves, seed * STEPS + step)
        local events = game:play(moves[#moves])
        core.private.validate(world)
        if luck < 0.65 and luck >= 0.4 then
          assert.same({ played_straight(seed, moves) }, { events, world:checksum() })
        end
      end
      assert.is_true(restores > 10)
    end)
  end
end)
