-- Builds a sealed room of mixed blocks on a decimal grid, with any axes, and holds that nothing sees out of it.
local DecimalCopy = require "spec.support.decimal_copy"
local blocks = require "spec.support.blocks"
local expect = require("spec.fuzz.geometry.level").expect
local outline = require "spec.support.outline"
local space = require "spec.support.space"

local function draw_frame(draws)
  local spread = draws:pick { 0, 10, 1000, 1e7 }
  return {
    unit = draws:real(1, 10) * 10 ^ draws:whole(-6, 3),
    shift = { draws:whole(-spread, spread), draws:whole(-spread, spread), draws:whole(-spread, spread) },
    turn = draws:pick { 0, 0, 90, 45, draws:real(-360, 360) },
  }
end

local function check_from(copy, side, eye, through)
  local world, frame, step = copy.world, copy.frame, space.subtract(through, eye)
  local origin, outside = copy:point(eye), copy:point(space.add(eye, space.scale(step, 4 * side + 8)))
  local details = { frame = frame, axes = copy.axes, side = side, eye = eye, through = through }
  local longest = (side * math.sqrt(2) + 0.01) * frame.unit
  expect(not world:line_of_sight(origin, outside), "no line leaves a sealed room", details)
  local hit = world:raycast(origin, copy:direction(step), math.huge)
  expect(hit and hit.distance < longest, "no ray leaves a sealed room", details)

  local cone = { origin = origin, heading = frame.turn, range = 10 * longest }
  for _, corner in ipairs(outline.corners(world:view(cone):polygon())) do
    local place = copy:original { corner[1], corner[2], 0 }
    local from_middle = math.max(math.abs(place[1] - 1 - side / 2), math.abs(place[2] - 1 - side / 2))
    expect(from_middle < side / 2 + 0.01, "no view leaves a sealed room", details, place)
  end
  cone.heading, cone.rays = frame.turn + 22.5, 8
  for _, depth in ipairs(world:scan(cone)) do
    expect(depth >= 0 and depth < longest, "no scan leaves a sealed room", details)
  end
end

return function(level)
  local draws = level.draws
  local frame, side = draw_frame(draws), draws:whole(1, 5)
  local records = blocks.room(side, function()
    return draws:pick(blocks.kinds_for(frame))
  end)
  local copy = DecimalCopy.new({ axes = draws:pick(space.AXES), obstacles = records }, frame)
  for _ = 1, 4 do
    local eye = { draws:whole(3, 2 * side + 1) / 2, draws:whole(3, 2 * side + 1) / 2, 0.5 }
    local joint = { draws:whole(1, side + 1), draws:pick { 1, side + 1 }, 0.5 }
    check_from(copy, side, eye, draws:chance(0.5) and joint or { joint[2], joint[1], 0.5 })
  end
end
