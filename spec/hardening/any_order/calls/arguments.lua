-- Good arguments that calls of several topics take.
local junk = require "spec.hardening.any_order.junk"
local perception = require "perception"

local function point(play, place)
  local random = play.random
  local list = play.paired:point(place or play.scene:place())
  local fields = { x = list[1], y = list[2], z = list[3] }
  if random:chance(0.3) then
    return junk.trap(play, fields, random:chance(0.3))
  end
  return random:pick { list, fields, perception.vec(list), not place and play:agent() or list }
end

local function options(play, fields)
  return play.random:chance(0.35) and junk.trap(play, fields) or fields
end

local function repeated(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

-- Long ones outgrow the room that a call has on the C stack.
local function layers(play)
  return play.random:maybe(
    0.4,
    repeated(play.random:pick { 1, 2, 12 }, function()
      return play.random:pick { "default", "stone", "glass", "ground", "unheard of" }
    end)
  )
end

local function with_filter(play, fields)
  fields.blocked_by = layers(play)
  fields.ignore = play.random:maybe(
    0.4,
    repeated(play.random:pick { 1, 6 }, function()
      return play:obstacle()
    end)
  )
  return options(play, fields)
end

local function team(play)
  return play.random:maybe(0.8, play.random:pick { "red", "blue", 3 })
end

local fields_of = {}

function fields_of.vision(play)
  local vision = play.scene:vision()
  if vision.profile then
    return {
      extends = vision.profile,
      max_targets = 2,
      vertical_fov = 50,
      min_strength = 0.1,
      far_gain = 0.5,
      lose_strength = 0.05,
      ignore_height = true,
      team_sees_all = true,
      zones = { { range = 3, targets = { "stone", "default" } } },
    }
  end
  return vision
end

function fields_of.hearing(play)
  local fields = { extends = play.random:maybe(0.5, play.profiles.ears), sensitivity = 2, muffle = { stone = 0.5 } }
  fields.around, fields.targets, fields.rule = layers(play), layers(play), play.random:maybe(0.5, play.hearing_rule)
  fields.min_gap, fields.far_gain, fields.allies = play.random:maybe(0.3, 1), 0.5, play.random:chance(0.5)
  return fields
end

function fields_of.awareness(play)
  local states = play.random:maybe(0.5, { wary = 0.1, suspicious = 0.5, alerted = 0.9 })
  return {
    extends = play.random:maybe(0.5, play.profiles.wits),
    fill_time = 0.2,
    forget_time = 50,
    states = states,
    teleport_speed = 9,
    merge_range = 4,
  }
end

local function set(object, key, value)
  object[key] = value
end

return {
  point = point,
  options = options,
  layers = layers,
  with_filter = with_filter,
  team = team,
  fields_of = fields_of,
  set = set,
}
