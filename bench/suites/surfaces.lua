-- Line of sight across hills, and at a large mesh.
local core = require "perception.bench.core"
local ground = require "bench.lib.ground"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local space = require "bench.lib.space"
local surface = require "perception.bench.surface"

local LINES, STEPS = 20000, 3
local EYE_HEIGHT, NEARBY = 2, 20
-- Half the size of the box round the ring in which lines start and end.
local RING_REACH, RING_RISE = 120, 60
local PEER = "Embree's single rays"

local function lua_start(world, lines)
  local from, to, clear = {}, {}, {}
  for index, line in ipairs(lines) do
    from[index], to[index] = perception.vec(line[1], line[2], line[3]), perception.vec(line[4], line[5], line[6])
    clear[index] = 0
  end
  local function step()
    local start = harness.now()
    for index = 1, #from do
      clear[index] = world:line_of_sight(from[index], to[index]) and 1 or 0
    end
    return harness.now() - start
  end
  return function()
    return step, function()
      return space.set_of(clear)
    end
  end
end

local function contest(title, world, triangles, new_ends, at_least)
  local random, lines, ends = new_random(), {}, {}
  for index = 1, LINES do
    local a, b = new_ends(random)
    lines[index], ends[index] = { a[1], a[2], a[3], b[1], b[2], b[3] }, { a, b }
  end
  local function native_start(sight, scene)
    return space.native_start(lines, 1, function(packed)
      return sight(scene, packed)
    end, space.set_of)
  end
  return {
    work = "sight " .. title,
    title = ("%d lines %s"):format(LINES, title),
    unit = "nanoseconds a line",
    nanoseconds_per_unit = LINES,
    rounds = 7,
    steps = STEPS,
    check_every = STEPS,
    sides = {
      { name = "core", start = native_start(core.sight_in_space, world) },
      { name = "call from Lua", exact = true, start = lua_start(world, lines) },
      { name = PEER, start = native_start(surface.sight, triangles) },
    },
    is_borderline = function(index)
      local a, b = ends[index][1], ends[index][2]
      return space.grazes(world, a, b) or space.grazes(world, b, a)
    end,
    ratios = { { ours = "core", peer = PEER, at_least = at_least } },
  }
end

local function across(hills, reach)
  local function eye_near(random, x, y, within)
    x = random(math.max(0, x - within), math.min(ground.CELLS, x + within))
    y = random(math.max(0, y - within), math.min(ground.CELLS, y + within))
    return { x, y, ground.plane_at(hills, x, y) + EYE_HEIGHT }
  end
  local title = ("on %d x %d cells of hills, up to %d apart each way"):format(ground.CELLS, ground.CELLS, reach)
  return contest(title, hills.world, hills.surface, function(random)
    local eye = eye_near(random, 0, 0, ground.CELLS)
    return eye, eye_near(random, eye[1], eye[2], reach)
  end, 1)
end

local function at_ring()
  local ring, world = ground.ring(), perception.world { axes = "z-up" }
  world:add_mesh(ring)
  local function point(random)
    return { random(-RING_REACH, RING_REACH), random(-RING_REACH, RING_REACH), random(-RING_RISE, RING_RISE) }
  end
  local title = ("at a mesh of %d triangles"):format(#ring.triangles / 3)
  return contest(title, world, surface.new(ring.vertices, ring.triangles), function(random)
    return point(random), point(random)
  end, 0.5)
end

---@type bench.Suite
return {
  contests = function()
    local hills = ground.hills()
    return { across(hills, NEARBY), across(hills, ground.CELLS), at_ring() }
  end,
}
