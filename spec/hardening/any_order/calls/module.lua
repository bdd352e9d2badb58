-- The module's functions, and vectors.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"
local perception = require "perception"

local define = list.define
local point, options, fields_of = good.point, good.options, good.fields_of

for _, name in ipairs { "vision", "hearing", "awareness" } do
  define(name, { run = perception[name] }, function(play)
    return options(play, fields_of[name](play))
  end)
end

define("world", { run = perception.world }, function(play)
  return options(play, { axes = play.paired.axes, raycast = play.hook, side_view = play.paired.axes == "screen" })
end)

define("load_rules", { run = perception.load_rules, first_spoilable = 2, can_yield = true }, function(play)
  return "spec/no such file", { read = play.read_rules }
end)

for _, name in ipairs { "in_sector", "in_front", "side", "bearing" } do
  define(name, { run = perception[name], is_query = true }, function(play)
    return point(play), point(play), point(play), name == "in_sector" and 5 or play.paired.axes, 90
  end)
end

for _, name in ipairs { "vec", "direction", "heading", "slope" } do
  define(name, { run = perception[name], is_query = true }, function(play)
    return name == "direction" and 30 or point(play), name ~= "vec" and play.paired.axes or nil
  end)
end

local VEC_METHODS = { "length", "length_squared", "distance", "dot", "cross", "angle", "normalized", "lerp", "unpack" }

local function use_vec(method, vec, other, number)
  return vec[method](vec, other, number), vec:rotated(number, other), -(vec + other) * number / 2 - other == vec
end

for _ = 1, 2 do
  define("vec methods", { run = use_vec, first_spoilable = 3, is_query = true }, function(play, random)
    return random:pick(VEC_METHODS), perception.vec(1, 2, 3), point(play), 0.5
  end)
end
