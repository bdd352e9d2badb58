-- The contest between world:update and a C++ loop, on agents that all move and turn in every frame.
local embree = require "perception.bench.embree"
local harness = require "perception.bench.harness"
local native = require "perception.bench.crowd"
local new_random = require "bench.lib.random"
local perception = require "perception"
local stage = require "bench.lib.stage"

local crowd = {}

---@class bench.CrowdSetup
---@field title string
---@field sizes integer[] of the two teams; the first looks at the second
---@field mutual boolean whether the second looks back
---@field cell_sizes number[] the grids for the C++ loop to try; 0 is none
---@field aim? number
---@field aware? boolean whether to time awareness against its absence, not the module against the C++ loop

local RANGE, FOV = 512, 90
local MOST_AWARENESS_COST = 1.3
local FRAMES, FRAME_SECONDS = 100, 1 / 60
-- Each agent circles one of the level's monsters or items.
local MIN_ORBIT, MAX_ORBIT = 16, 64
local WALK_SPEED = 120
local MIN_TURN_SPEED, MAX_TURN_SPEED = 45, 180
-- An answer's key is observer * KEY_BASE + target.
local KEY_BASE = 1000000

-- A flat list of x, y, z, heading for each frame.
local function make_frames(level, count)
  local random, frames = new_random(), {}
  for frame = 1, FRAMES do
    frames[frame] = {}
  end
  for agent = 1, count do
    local place = math.ceil(random(0, #level.monsters + #level.items))
    local centre = level.monsters[place] or level.items[place - #level.monsters]
    local orbit, phase, heading = random(MIN_ORBIT, MAX_ORBIT), random(0, 2 * math.pi), random(0, 360)
    local turn_speed = random(MIN_TURN_SPEED, MAX_TURN_SPEED) * (random(-1, 1) < 0 and -1 or 1)
    for frame, poses in ipairs(frames) do
      local time = frame * FRAME_SECONDS
      local angle = phase + time * WALK_SPEED / orbit
      poses[4 * agent - 3] = centre[1] + orbit * math.cos(angle)
      poses[4 * agent - 2] = centre[2] + orbit * math.sin(angle)
      poses[4 * agent - 1] = 0
      poses[4 * agent] = (heading + time * turn_speed) % 360
    end
  end
  return frames
end

local function add_agents(world, setup, awareness)
  local vision = perception.vision { range = RANGE, fov = FOV }
  local agents = {}
  for team, name in ipairs { "red", "blue" } do
    local looks = team == 1 or setup.mutual
    for _ = 1, setup.sizes[team] do
      agents[#agents + 1] =
        world:add_agent { position = { 0, 0 }, team = name, vision = looks and vision or nil, awareness = awareness }
    end
  end
  return agents
end

local function sightings_of(agents)
  local numbers, seen, targets = {}, {}, {}
  for number, agent in ipairs(agents) do
    numbers[agent] = number
  end
  for number, agent in ipairs(agents) do
    for _, target in ipairs(agent:visible_targets(targets)) do
      seen[number * KEY_BASE + numbers[target]] = true
    end
  end
  return seen
end

local function our_side(name, level, setup, frames, times_poses, awareness)
  local function start()
    local world = stage.world(level)
    local agents = add_agents(world, setup, awareness)
    local function step(frame)
      local before_poses = harness.now()
      world:set_poses(agents, frames[frame])
      local before_update = harness.now()
      world:update(FRAME_SECONDS)
      return harness.now() - (times_poses and before_poses or before_update)
    end
    return step, function()
      return sightings_of(agents)
    end
  end
  return { name = name, exact = true, start = start }
end

local function peer_side(walls, setup, frames, cell_size)
  local function start()
    local peer = native.new(setup.sizes[1], setup.sizes[2], setup.mutual, RANGE, FOV, cell_size)
    local function step(frame)
      native.set_poses(peer, frames[frame])
      return native.update(peer, walls, "stream")
    end
    local function answers()
      local seen = {}
      native.each_sighting(peer, function(observer, target)
        seen[observer * KEY_BASE + target] = true
      end)
      return seen
    end
    return step, answers
  end
  local grid = cell_size > 0 and ("%d-unit cells"):format(cell_size) or "no grid"
  return { name = "C++ over Embree's streams", form = grid, start = start }
end

local function is_borderline(level, poses, key)
  local observer, target = 4 * math.floor(key / KEY_BASE), 4 * (key % KEY_BASE)
  local line = { poses[observer - 3], poses[observer - 2], poses[target - 3], poses[target - 2] }
  local x, y, heading = line[3] - line[1], line[4] - line[2], math.rad(poses[observer])
  local ahead = x * math.cos(heading) + y * math.sin(heading)
  local aside = math.abs(y * math.cos(heading) - x * math.sin(heading))
  local half = math.rad(FOV / 2)
  local outside_cone = math.max(math.sqrt(x * x + y * y) - RANGE, aside * math.cos(half) - ahead * math.sin(half))
  return math.abs(outside_cone) <= stage.GRAZE or (outside_cone < 0 and stage.grazes(level, line))
end

---@param level bench.Level
---@param setup bench.CrowdSetup
---@return bench.Contest
function crowd.contest(level, setup)
  local frames = make_frames(level, setup.sizes[1] + setup.sizes[2])
  local walls = embree.level(stage.pack(level.walls))
  local sides = { our_side("update", level, setup, frames, false) }
  local ratio = { ours = "update", peer = "C++ over Embree's streams", at_least = 1, aim = setup.aim }
  if setup.aware then
    sides[2] = our_side("update with awareness", level, setup, frames, false, perception.awareness {})
    ratio = { ours = "update with awareness", peer = "update", at_least = 1 / MOST_AWARENESS_COST }
  else
    sides[2] = our_side("set_poses and update", level, setup, frames, true)
  end
  for _, cell_size in ipairs(setup.cell_sizes) do
    sides[#sides + 1] = peer_side(walls, setup, frames, cell_size)
  end
  return {
    title = ("%s, range %d, fov %d, %d frames"):format(setup.title, RANGE, FOV, FRAMES),
    unit = "microseconds a frame",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = FRAMES,
    check_every = 10,
    frames = true,
    sides = sides,
    is_borderline = function(key, frame)
      return is_borderline(level, frames[frame], key)
    end,
    ratios = { ratio },
  }
end

return crowd
