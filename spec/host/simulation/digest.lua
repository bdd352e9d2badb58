-- Hashes what the module returns, to the last bit. A number counts as its double, since Lua 5.1 has no integers.
local perception = require "perception"

local Digest = {}
Digest.__index = Digest

local VEC = getmetatable(perception.vec(0, 0))
local pack, unpack, frexp = rawget(string, "pack"), rawget(string, "unpack"), rawget(math, "frexp")

-- The high and the low 32 bits of a double.
local function words_of(number)
  if pack then
    local high, low = unpack(">I4I4", pack(">d", number))
    return high, low
  end
  local sign, size = (number < 0 or 1 / number < 0) and 0x80000000 or 0, math.abs(number)
  if size == 0 or size == math.huge then
    return sign + (size == 0 and 0 or 0x7ff00000), 0
  end
  local fraction, exponent = frexp(size)
  local significand = fraction * 0x100000000 * 0x200000
  for _ = exponent, -1022 do -- subnormal
    significand = significand / 2
  end
  local low = significand % 0x100000000
  return sign + math.max(exponent + 1021, 0) * 0x100000 + (significand - low) / 0x100000000, low
end

local function hex(word)
  return ("%04x%04x"):format(math.floor(word / 0x10000), word % 0x10000)
end

-- `on_line`, if given, gets a line of text for each record.
function Digest.new(on_line)
  return setmetatable({ first = 1, second = 1, counts = {}, on_line = on_line }, Digest)
end

-- Two polynomials modulo primes. Every sum stays under 2^51, so integers and doubles both get it exactly.
local function mix(self, high, low)
  self.first = (self.first * 500009 + high * 4099 + low + 1) % 2147483647
  self.second = (self.second * 410009 + high * 8209 + low + 1) % 2147483629
end

local function add_number(self, number)
  assert(number == number, "the module returned NaN")
  local high, low = words_of(number)
  mix(self, high, low)
  if self.line then -- hosts round ties and pad exponents in their own ways, so the decimal has neither
    local decimal = ("%.7g"):format(number * 1.00000000001):gsub("e(.)0*", "e%1")
    self.line[#self.line + 1] = ("%s%s(%s)"):format(hex(high), hex(low), decimal)
  end
end

local text_digests = {}

local function add_text(self, text)
  local known = text_digests[text]
  if not known then
    known = { first = 0, second = 0 }
    for index = 1, #text do
      mix(known, 0, text:byte(index))
    end
    text_digests[text] = known
  end
  mix(self, known.first, known.second)
  if self.line then
    self.line[#self.line + 1] = text:gsub("[^ -~]", function(byte)
      return "\\" .. byte:byte()
    end)
  end
end

local add

local function add_table(self, values)
  add_text(self, "{")
  for index = 1, #values do
    add(self, values[index])
  end
  local keys = {}
  for key in pairs(values) do
    keys[#keys + 1] = type(key) == "string" and key or nil
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    add_text(self, key)
    add(self, values[key])
  end
  add_text(self, "}")
end

function add(self, value)
  local kind = type(value)
  if kind == "number" then
    add_number(self, value)
  elseif kind == "table" then
    add_table(self, value)
  elseif kind ~= "userdata" then
    add_text(self, tostring(value))
  elseif getmetatable(value) == VEC then
    local x, y, z = value:unpack()
    add_number(self, x)
    add_number(self, y)
    add_number(self, z)
  else
    add_text(self, value.name)
  end
end

-- Takes numbers, strings, booleans, nil, vecs, named agents and obstacles, and tables of those.
function Digest:record(kind, ...)
  self.counts[kind] = (self.counts[kind] or 0) + 1
  self.line = self.on_line and {}
  add_text(self, kind)
  local values = { ... }
  for index = 1, select("#", ...) do
    add(self, values[index])
  end
  if self.line then
    self.on_line(table.concat(self.line, " "))
  end
end

function Digest:hash()
  return hex(self.first) .. hex(self.second)
end

return Digest
