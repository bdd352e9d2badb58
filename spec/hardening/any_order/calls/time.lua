-- Time, memory and events.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"

local define, define_all, QUERY, UNMODELLED = list.define, list.define_all, list.QUERY, list.UNMODELLED
local point, options = good.point, good.options

define_all("update update update update update update", UNMODELLED, function(play, random)
  return play.world, random:pick { 0, 0.1, 1 }, random:maybe(0.3, random:whole(0, 5))
end)

local function noise(play)
  local source = play.random:maybe(0.5, play:agent())
  return options(play, { position = point(play), range = 10, level = 0.4, data = {}, source = source })
end

define_all("noise noise", UNMODELLED, function(play)
  return play.world, noise(play)
end)

define("explain_noise", QUERY, function(play)
  return play:agent(), noise(play)
end)

define_all("alert alert forget", UNMODELLED, function(play, random)
  return play:agent(), random:maybe(0.7, play:agent()), options(play, { level = 0.6, position = point(play) })
end)

local function unsubscribe_another(play, _, unsubscribe)
  local slot = play.random:whole(1, 12)
  if play.unsubscribers[slot] then
    play.unsubscribers[slot]()
  end
  play.unsubscribers[slot] = unsubscribe
end

define_all("on on", { mend = unsubscribe_another }, function(play, random)
  local event = random:pick { "leave", "enter", "hide", "reveal", "hear", "state" }
  return random:chance(0.6) and play.world or play:agent(), event, play.hook
end)
