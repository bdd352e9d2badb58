-- Groups. Their agents are put back after a move.
local list = require "spec.hardening.any_order.calls.list"

local define, define_all, QUERY, UNMODELLED = list.define, list.define_all, list.QUERY, list.UNMODELLED

define("group", UNMODELLED, function(play, random)
  return play.world, random:pick { 3, { play:agent(), false, play:agent() } }
end)

define_all("set set get pointer", UNMODELLED, function(play, random)
  return play.kept.group, random:whole(1, 3), random:maybe(0.8, play:agent())
end)

local function restore_group(play)
  for slot = 1, #play.kept.group do
    play:restore_agent(play.kept.group:get(slot), "position")
    play:restore_agent(play.kept.group:get(slot), "heading")
  end
end

define("set_poses", { mend = restore_group }, function(play, random)
  return play.kept.group, random:maybe(0.5, { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 })
end)

define("nearest_targets", QUERY, function(play)
  return play.kept.group, play:shared("list")
end)
