-- Spoils the arguments of a good call.
local perception = require "perception"

local junk = {}

local NIL = {}
local NUMBERS =
  { 0, -1, 0.5, 3, 361, 1e-300, 1e12, -1e12, 1e13, 2 ^ 31, 2 ^ 32 + 1, 2 ^ 53, 1e308, 1 / 0, -1 / 0, 0 / 0 }
local ODDITIES = { NIL, NIL, true, false, "", "1", "#", "rays", "a\0b", "%s%n", ("long"):rep(50), type, io.stdout }

ODDITIES[#ODDITIES + 1] = coroutine.create(function() end)
if rawget(debug, "upvalueid") then -- a light userdata
  ODDITIES[#ODDITIES + 1] = rawget(debug, "upvalueid")(function()
    return junk
  end, 1)
end
if rawget(_G, "jit") then
  ODDITIES[#ODDITIES + 1] = require("ffi").new("double[4]")
end

local function odd_table(play)
  local loop = {}
  loop[1], loop.x, loop.extends = loop, loop, loop
  local number = play.random:pick(NUMBERS)
  return play.random:pick {
    {},
    loop,
    { {} },
    { 1, nil, 3 },
    { number, number },
    { x = number, y = 1, z = number },
    { [true] = 1, [0.5] = 2 },
    setmetatable({}, { __index = play.hook, __newindex = play.hook, __len = play.hook }),
    perception.vec(1e308, -1e308, 1e-308),
  }
end

local function any_value(play)
  local kind = play.random:whole(1, 4)
  if kind == 1 then
    return play.random:pick(NUMBERS)
  elseif kind == 2 then
    return odd_table(play)
  elseif kind == 3 then
    return play:any_object()
  end
  local oddity = play.random:pick(ODDITIES)
  if rawequal(oddity, NIL) then
    return nil
  end
  return oddity
end

-- Has the same fields, but each read of one runs the hook. A userdata, where Lua can make one and `may_be_userdata`.
function junk.trap(play, fields, may_be_userdata)
  local function read(_, key)
    play.hook()
    return fields[key]
  end
  local newproxy = may_be_userdata and rawget(_G, "newproxy")
  if not newproxy then
    return setmetatable({}, { __index = read })
  end
  local proxy = newproxy(true)
  getmetatable(proxy).__index = read
  return proxy
end

local function by_text(a, b)
  return tostring(a) < tostring(b)
end

-- Copies what it changes, since the model holds some of these tables.
local function spoiled(play, value, arguments)
  local random = play.random
  if type(value) == "number" and random:chance(0.6) then
    return random:pick(NUMBERS)
  elseif type(value) ~= "table" or next(value) == nil or random:chance(0.15) then
    if random:chance(0.1) then
      return arguments[random:whole(1, arguments.n)]
    end
    return any_value(play)
  end
  local copy, keys = {}, {}
  for key, item in pairs(value) do
    copy[key], keys[#keys + 1] = item, key
  end
  table.sort(keys, by_text)
  local key = random:chance(0.1) and random:pick { "rnage", 1, #value + 1, true } or random:pick(keys)
  copy[key] = spoiled(play, copy[key], arguments)
  return copy
end

-- Those before `first` stay as they are.
function junk.spoil(play, arguments, first)
  local random = play.random
  local at = random:whole(random:chance(0.2) and first or math.min(2, arguments.n), arguments.n)
  if random:chance(0.1) then
    arguments.n = math.max(at - 1, first - 1)
  elseif at >= first then
    arguments[at] = spoiled(play, arguments[at], arguments)
  end
end

return junk
