-- Calls on the state of the whole world: closing, rollback and saves.
local list = require "spec.hardening.any_order.calls.list"
local perception = require "perception"

local define, QUERY = list.define, list.QUERY

-- Once the world is abandoned, this may come in the middle of any other call. Junk must not take the world's place,
-- since it may be the world itself.
define("close", { first_spoilable = 2 }, function(play)
  return play.is_abandoned and play.world or perception.world(), nil
end)

-- Rollback. The model cannot follow a restore at just any moment, so this one waits until the world is abandoned too.
-- history.lua makes those that it can follow.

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

local function load_for_nobody(world, saved)
  return world:load_knowledge(saved, { false })
end

-- A load changes who sees whom with no event, so whole worlds are left to history.lua. This loads a clock and noises.
define("load_knowledge", { run = load_for_nobody, first_spoilable = 2 }, function(play)
  local world = perception.world()
  world:update(play.random:real(0, 9))
  world:noise { position = { 1, 2 }, range = 20 }
  return play.world, world:save_knowledge { false }
end)

define("load_knowledge", { first_spoilable = 2 }, function(play)
  local world, old = play.is_abandoned and play.world or perception.world(), play.random:pick(play.moments)
  return world, old and old.saved, old and old.agents
end)
