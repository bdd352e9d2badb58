-- Park and Miller's generator. Its products stay under 2^53, so every Lua draws the same numbers.
local Random = {}
Random.__index = Random

local MODULUS, MULTIPLIER = 2147483647, 48271

function Random.new(seed)
  local random = setmetatable({ state = seed % (MODULUS - 1) + 1.0 }, Random)
  for _ = 1, 4 do -- neighbouring seeds start out alike
    random:real(0, 1)
  end
  return random
end

function Random:real(low, high)
  self.state = self.state * MULTIPLIER % MODULUS
  return low + (high - low) * (self.state / MODULUS)
end

-- Both ends are included.
function Random:whole(low, high)
  return math.floor(self:real(low, high + 1))
end

function Random:chance(probability)
  return self:real(0, 1) < probability
end

function Random:pick(list)
  return list[self:whole(1, #list)]
end

-- The value, or nil the rest of the time.
function Random:maybe(probability, value)
  return self:chance(probability) and value or nil
end

return Random
