-- Draws places, lengths and filters that suit a scene, in its axes. Every number is a float, since an integer has no
-- negative zero and would make Lua 5.4 hand the module other values than Lua 5.1 does.
local Random = require "spec.support.random"

local Dice = setmetatable({ LAYERS = { "default", "stone", "glass", "ground" } }, Random)
Dice.__index = Dice

function Dice.new(scene, seed)
  local dice = setmetatable(Random.new(seed), Dice)
  dice.scene, dice.y_is_up = scene, scene.axes == "y-up" or scene.axes == "unity"
  return dice
end

function Dice:number(low, high)
  return self.scene.whole and self:whole(math.ceil(low), math.floor(high)) + 0.0 or self:real(low, high)
end

-- From two ground coordinates and a height.
function Dice:point(first, second, up)
  return self.y_is_up and { first, up, second } or { first, second, up }
end

function Dice:length()
  return self:number(self.scene.size / 5, self.scene.size)
end

function Dice:range()
  return 3 * self:length() + 2 * self.scene.size
end

function Dice:height()
  return self.scene.flat and 0.0 or self:number(0, self.scene.size)
end

function Dice:heading()
  return self.scene.whole and 45 * self:number(-8, 8) or self:real(-360, 360)
end

function Dice:fov()
  return self.scene.whole and self:pick { 90, 90, 180, 270, 360 } or self:real(30, 360)
end

function Dice:offset()
  return self:number(-self.scene.size, self.scene.size)
end

function Dice:place(spread)
  local centre = self.scene.centre or 0
  spread = spread or self.scene.spread
  local first, second = self:number(-spread, spread), self:number(-spread, spread)
  return self:point(centre + first, centre + second, centre + self:height())
end

function Dice:corner()
  local centre, spread = self.scene.centre or 0.0, self.scene.spread
  return self:point(centre - spread, centre - spread, centre)
end

-- Never zero, and now and then straight up or down.
function Dice:step()
  if not self.scene.flat and self:chance(0.08) then
    return self:point(0, 0, self:length() * self:pick { -1, 1 })
  end
  local first, second = self:offset(), self:offset()
  return self:point(first, first == 0 and self:length() or second, self:height() - self:height())
end

function Dice:layers()
  return self:pick { self:pick(Dice.LAYERS), { "default", self:pick(Dice.LAYERS) }, { "stone", "ground" } }
end

-- Adds `blocked_by` and `ignore` to some of the tables that it is given.
function Dice:filter(fields, obstacles)
  fields.blocked_by = self:maybe(0.3, self:layers())
  fields.ignore = self:maybe(0.3, self:pick { self:pick(obstacles), { self:pick(obstacles), self:pick(obstacles) } })
  return fields
end

return Dice
