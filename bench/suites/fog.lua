-- Fog of war for an army on hills, in which every unit moves in every frame.
local batch = require "perception.bench.batch"
local geometry = require "bench.lib.geometry"
local ground = require "bench.lib.ground"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local space = require "bench.lib.space"
local surface = require "perception.bench.surface"

local UNITS, RANGE, EYE_HEIGHT = 200, 20, 2
local FRAMES, STRIDE = 6, 0.5
local CELLS = ground.CELLS
local OURS, PEER = "call from Lua", "Embree's ray to each cell in range"
local THRIFTY_PEER = PEER .. " not yet seen"
-- The ways to hand Embree many lines of sight.
local CASTINGS = {
  "single",
  "stream",
  "coherent stream",
  "packet of 8",
  "coherent packet of 8",
  "packet of 16",
  "coherent packet of 16",
}

-- Every unit's eye, for each frame.
local function march(hills)
  local random, frames, border = new_random(), {}, FRAMES * STRIDE
  for unit = 1, UNITS do
    local x, y, angle = random(border, CELLS - border), random(border, CELLS - border), random(0, 2 * math.pi)
    for frame = 1, FRAMES do
      x, y = x + STRIDE * math.cos(angle), y + STRIDE * math.sin(angle)
      frames[frame] = frames[frame] or {}
      frames[frame][unit] = { x, y, ground.plane_at(hills, x, y) + EYE_HEIGHT }
    end
  end
  return frames
end

local function cell_centres(hills)
  local centres = {}
  for y = 0.5, CELLS do
    for x = 0.5, CELLS do
      centres[#centres + 1] = { x, y, (ground.plane_at(hills, x, y)) }
    end
  end
  return centres
end

local function our_start(world, frames)
  local vision = perception.vision { range = RANGE }
  for _, eye in ipairs(frames[1]) do
    world:add_agent { team = "red", position = eye, vision = vision }
  end
  return function()
    local fog = world:fog { team = "red", position = { 0, 0, 0 }, cell_size = 1, columns = CELLS, rows = CELLS }
    local function step(frame)
      for index, unit in ipairs(world:agents()) do
        unit.position = frames[frame][index]
      end
      local start = harness.now()
      fog:update()
      return harness.now() - start
    end
    return step, function()
      return space.visible_cells(fog)
    end
  end
end

local function is_borderline(world, eyes, centre)
  for _, eye in ipairs(eyes) do
    local beyond = perception.vec(eye):distance(centre) - RANGE
    if math.abs(beyond) <= geometry.GRAZE or (beyond < 0 and space.grazes(world, eye, centre)) then
      return true
    end
  end
  return false
end

local function contest(hills)
  local frames, centres = march(hills), cell_centres(hills)
  local sides = { { name = OURS, start = our_start(hills.world, frames) } }
  for _, name in ipairs { PEER, THRIFTY_PEER } do
    for _, casting in ipairs(CASTINGS) do
      local start = space.native_start(centres, 1, function(packed, frame)
        return surface.fog(hills.surface, packed, batch.new(frames[frame], 0), RANGE, name == THRIFTY_PEER, casting)
      end, space.set_of)
      sides[#sides + 1] = { name = name, form = casting, start = start }
    end
  end
  return {
    work = ("fog for %d units on hills"):format(UNITS),
    title = ("%d units of range %d on %d x %d cells of hills"):format(UNITS, RANGE, CELLS, CELLS),
    unit = "microseconds a frame",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = FRAMES,
    check_every = 2,
    frames = true,
    sides = sides,
    is_borderline = function(cell, frame)
      return is_borderline(hills.world, frames[frame], centres[cell])
    end,
    ratios = { { ours = OURS, peer = PEER, at_least = 3 }, { ours = OURS, peer = THRIFTY_PEER } },
  }
end

---@type bench.Suite
return {
  contests = function()
    return { contest(ground.hills()) }
  end,
}
