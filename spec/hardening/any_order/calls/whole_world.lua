-- Calls on the state of the whole world: closing, rollback and saves.
local list = require "spec.hardening.any_order.calls.list"
local perception = require "perception"

local define, QUERY, UNMODELLED = list.define, list.QUERY, list.UNMODELLED

-- Once the world is abandoned, this may come in the middle of any other call. Junk must not take the world's place,
-- since it may be the world itself.
define("close", { first_spoilable = 2 }, function(play)
  return play.is_abandoned and play.world or perception.world(), nil
end)

-- Rollback. The model cannot go back, so a restore of an older snapshot waits until the world is abandoned too.

local function keep_snapshot(play, _, snapshot)
  play.kept.snapshot = snapshot
end

define("snapshot", { mend = keep_snapshot }, function(play, random)
  return play.world, random:maybe(0.5, play.kept.snapshot)
end)

define("restore", { first_spoilable = 2 }, function(play)
  return play.is_abandoned and play.world or perception.world(), play.kept.snapshot
end)

define("checksum", QUERY, function(play)
  return play.world, nil
end)

define("save_knowledge", QUERY, function(play, random)
  return play.world, random:maybe(0.5, { play:agent(), false, play:agent() })
end)

-- A load changes who sees whom with no event, which the model cannot follow. So this loads only a clock and noises.
define("load_knowledge", UNMODELLED, function(play)
  local world = perception.world()
  world:update(play.random:real(0, 9))
  world:noise { position = { 1, 2 }, range = 20 }
  return play.world, world:save_knowledge { false }, { false }
end)
