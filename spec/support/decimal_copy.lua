-- A copy of a whole-number scene that is scaled, turned and moved, so that what touched exactly now touches but for
-- rounding. The model, which is exact on the original, thus gives the right answers for the copy too.
local PairedWorld = require "spec.support.paired_world"
local space = require "spec.support.space"

local DecimalCopy = {}
DecimalCopy.__index = DecimalCopy

local function scaled(value, unit)
  if type(value) == "number" then
    return value * unit
  end
  local list = {}
  for i, item in ipairs(value) do
    list[i] = scaled(item, unit)
  end
  return list
end

local LENGTHS = { points = true, size = true, radius = true, height = true, cell_size = true, vertices = true }

-- `frame` has the `unit` of length, a `shift` in those units and a `turn` in degrees. Tiles cannot be turned.
function DecimalCopy.new(original, frame)
  local copy = setmetatable({ frame = frame, axes = original.axes }, DecimalCopy)
  local paired = PairedWorld.new(original.axes)
  for _, record in ipairs(original.obstacles) do
    local fields = {}
    for field, value in pairs(record) do
      fields[field] = LENGTHS[field] and scaled(value, frame.unit) or value
    end
    fields.position, fields.heading = copy:place(record.position), (record.heading or 0) + frame.turn
    paired:add(fields)
  end
  copy.world = paired.world
  return copy
end

function DecimalCopy:place(place)
  return space.scale(space.add(space.turn(self.axes, place, self.frame.turn), self.frame.shift), self.frame.unit)
end

-- The inverse of `place`.
function DecimalCopy:original(place)
  local turned = space.subtract(space.scale(place, 1 / self.frame.unit), self.frame.shift)
  return space.turn(self.axes, turned, -self.frame.turn)
end

-- Where a place of the original is, in the copy's world.
function DecimalCopy:point(place)
  return space.to_world(self.axes, self:place(place))
end

function DecimalCopy:direction(step)
  return space.to_world(self.axes, space.scale(space.turn(self.axes, step, self.frame.turn), self.frame.unit))
end

return DecimalCopy
