-- Approximate fog for a marching army, beside ray tables as the Recoil engine has them, and beside exact fog.
local append = require "bench.lib.append"
local batch = require "perception.bench.batch"
local ground = require "bench.lib.ground"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local ray_tables = require "perception.bench.ray_tables"
local space = require "bench.lib.space"

local UNITS, SQUAD, FRAMES, EYE_HEIGHT, HEIGHT = 4000, 25, 10, 0.5, 0.25
local CELLS = ground.CELLS
-- Infantry, tanks and scouts: the range in cells, and the cells moved between two updates of the fog.
local KINDS = { { range = 10, stride = 0.1 }, { range = 13, stride = 0.2 }, { range = 20, stride = 0.5 } }
local OURS, EXACT, PEER = "approximate", "exact", "ray tables, with each unit's cells kept"

local function kind_of(unit)
  return unit % 10 == 0 and 3 or 1 + unit % 2
end

-- For each frame, every unit's x, y, eye height and range.
local function march()
  local random, frames, x0, y0, angle = new_random(), {}, 0, 0, 0
  for unit = 1, UNITS do
    if unit % SQUAD == 1 then
      x0, y0, angle = random(10, CELLS - 10), random(10, CELLS - 10), random(0, 2 * math.pi)
    end
    local kind, x, y = KINDS[kind_of(unit)], x0 + random(-4, 4), y0 + random(-4, 4)
    for frame = 1, FRAMES do
      x, y = x + kind.stride * math.cos(angle), y + kind.stride * math.sin(angle)
      frames[frame] = frames[frame] or {}
      frames[frame][unit] = { x, y, EYE_HEIGHT, kind.range }
    end
  end
  return frames
end

local function our_start(hills, frames, method)
  local world, visions, units, poses = hills.world, {}, {}, {}
  for index, kind in ipairs(KINDS) do
    visions[index] = perception.vision { range = kind.range, ignore_height = true }
  end
  for unit = 1, UNITS do
    units[unit] = world:add_agent { team = method, eye_height = EYE_HEIGHT, vision = visions[kind_of(unit)] }
  end
  for frame, rows in ipairs(frames) do
    poses[frame] = {}
    for _, row in ipairs(rows) do
      append(poses[frame], row[1], row[2], ground.plane_at(hills, row[1], row[2]), 0)
    end
  end
  return function()
    local fog = world:fog { team = method, columns = CELLS, rows = CELLS, height = HEIGHT, method = method }
    local function step(frame)
      world:set_poses(units, poses[frame])
      local start = harness.now()
      fog:update()
      return harness.now() - start
    end
    return step, function()
      return space.visible_cells(fog)
    end
  end
end

local function peer_start(hills, frames)
  local heights, packed = {}, {}
  for y = 0.5, CELLS do
    for x = 0.5, CELLS do
      heights[#heights + 1] = ground.plane_at(hills, x, y)
    end
  end
  for frame, rows in ipairs(frames) do
    packed[frame] = batch.new(rows, 0)
  end
  return function()
    local fog = ray_tables.new(heights, HEIGHT)
    return function(frame)
      return ray_tables.update(fog, packed[frame])
    end, function()
      return ray_tables.visible(fog)
    end
  end
end

local function contest()
  local frames, hills = march(), ground.hills()
  return {
    work = ("fog for %d moving units"):format(UNITS),
    title = ("%d moving units of range 10 to 20 on %d x %d cells of hills"):format(UNITS, CELLS, CELLS),
    unit = "microseconds a frame",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = FRAMES,
    check_every = 5,
    frames = true,
    sides = {
      { name = EXACT, start = our_start(ground.hills(), frames, "exact") },
      { name = OURS, start = our_start(hills, frames, "approximate"), may_differ = 0.07 },
      { name = PEER, start = peer_start(hills, frames), may_differ = 0.07 },
    },
    ratios = { { ours = OURS, peer = PEER, at_least = 3 }, { ours = OURS, peer = EXACT, peerless = true } },
  }
end

---@type bench.Suite
return {
  contests = function()
    return { contest() }
  end,
}
