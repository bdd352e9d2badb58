-- Lights. Some ambient light is always left, so that darkness weakens sightings but ends none.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"

local define, define_all, QUERY = list.define, list.define_all, list.QUERY
local point, options, layers, set = good.point, good.options, good.layers, good.set

local function light_fields(play)
  local random = play.random
  local fields = { range = 15, fov = 120, brightness = 0.5, blocked_by = layers(play), enabled = random:chance(0.8) }
  fields[random:pick { "position", "forward", "follows" }] = random:chance(0.5) and play:agent() or point(play)
  return fields
end

define("add_light", list.ADDS, function(play)
  return play.world, options(play, light_fields(play))
end)

define("remove", list.REMOVES, function(play)
  return play:light()
end)

local function restore_light(play, arguments)
  play:restore_light(arguments[1])
end

define("set on a light", { run = set, first_spoilable = 2, mend = restore_light }, function(play, random)
  local key = random:pick { "position", "range", "blocked_by", "follows", "enabled" }
  return play:light(), key, light_fields(play)[key]
end)

local function note_ambient(play, arguments)
  play:set_ambient(arguments[3])
end

define("set ambient", { run = set, first_spoilable = 4, mend = note_ambient }, function(play, random)
  return play.world, "ambient", random:pick { 0.25, 0.5, 1 }
end)

define_all("view scan", QUERY, function(play)
  return play:light(), options(play, { height = 1 })
end)

define("light_at", QUERY, function(play)
  return play.world, point(play)
end)

define("lights", QUERY, function(play)
  return play.world, play:shared("list")
end)
