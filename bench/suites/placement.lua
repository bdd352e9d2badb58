-- Whether a turned building may stand on hills, by each method.
local core = require "perception.bench.core"
local footprint = require "bench.lib.footprint"
local ground = require "bench.lib.ground"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local space = require "bench.lib.space"
local surface = require "perception.bench.surface"

local SITES, STEPS = 2000, 4
local SIDE, MAX_SLOPE = 4, 30
-- Each site's answers are 1 if it is accepted, else 0; its slope; and its step.
local ANSWERS_EACH = 3
local FLOAT_TOLERANCE, DOUBLE_TOLERANCE = 1e-3, 1e-9
local PEER = "Embree's eight rays"

local function add_answers(answers, accepted, slope, step)
  local count = #answers
  answers[count + 1], answers[count + 2], answers[count + 3] = accepted and 1 or 0, slope, step
end

local function lua_start(world, sites, method)
  local size, requests = perception.vec(SIDE, SIDE, SIDE), {}
  for index, site in ipairs(sites) do
    local position = perception.vec(site[1], site[2], 0)
    requests[index] = { position = position, heading = site[3], size = size, max_slope = MAX_SLOPE, method = method }
  end
  local function step()
    local start = harness.now()
    for index = 1, #requests do
      world:can_place(requests[index])
    end
    return harness.now() - start
  end
  local function answers()
    local list = {}
    for _, request in ipairs(requests) do
      local accepted, report = world:can_place(request)
      add_answers(list, accepted, report.slope, report.step)
    end
    return list
  end
  return function()
    return step, answers
  end
end

local function contest(hills)
  local random, sites, clipped = new_random(), {}, {}
  for index = 1, SITES do
    sites[index] = { random(SIDE, ground.CELLS - SIDE), random(SIDE, ground.CELLS - SIDE), random(0, 360) }
    local slope, step = footprint.judge(hills, sites[index], SIDE)
    add_answers(clipped, slope <= MAX_SLOPE, slope, step)
  end
  local function native_start(place, scene, option)
    return space.native_start(sites, ANSWERS_EACH, function(packed)
      return place(scene, packed, SIDE, MAX_SLOPE, option)
    end)
  end
  local function exact_side(name, start)
    return { name = name, start = start, exact = true, expected = clipped, tolerance = DOUBLE_TOLERANCE }
  end
  local function peer_side(casting)
    local start = native_start(surface.place, hills.surface, casting)
    return { name = PEER, form = casting, tolerance = FLOAT_TOLERANCE, start = start }
  end
  return {
    work = ("can_place, %d x %d cells of hills"):format(SIDE, SIDE),
    title = ("%d turned sites of %d x %d cells on hills"):format(SITES, SIDE, SIDE),
    unit = "nanoseconds a site",
    nanoseconds_per_unit = SITES,
    rounds = 9,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    sides = {
      { name = "probes in the core", start = native_start(core.place, hills.world, true) },
      { name = "probes from Lua", exact = true, start = lua_start(hills.world, sites, "probes") },
      exact_side("exact in the core", native_start(core.place, hills.world, false)),
      exact_side("exact from Lua", lua_start(hills.world, sites, "exact")),
      peer_side("single"),
      peer_side("packet of 8"),
      peer_side("coherent packet of 8"),
    },
    is_borderline = function(key)
      return footprint.probes_an_edge(sites[math.ceil(key / ANSWERS_EACH)], SIDE)
    end,
    ratios = {
      { ours = "probes in the core", peer = PEER, at_least = 1 },
      { ours = "exact in the core", peer = PEER, at_least = 0.2 },
    },
  }
end

---@type bench.Suite
return {
  contests = function()
    return { contest(ground.hills()) }
  end,
}
