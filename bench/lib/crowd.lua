-- Two teams on a level, whose agents all move and turn in every frame, and the module's side of contests among them.
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"

local crowd = {}

---@class bench.CrowdSetup
---@field title string
---@field sizes integer[] of the two teams; the first looks at the second
---@field mutual boolean whether the second looks back
---@field frame_count? integer 100
---@field places? number[][] what the agents circle; the level's monsters and items

---@class bench.Crowd
---@field level bench.Level
---@field setup bench.CrowdSetup
---@field frames number[][] a flat list of x, y, z, heading for each frame

---@class bench.CrowdSide
---@field name string
---@field vision? table fields beside the range and the fov
---@field awareness? table
---@field new_world? fun(): table makes a world with its obstacles; without it, the world has the bare walls
---@field customize? fun(fields: table, number: integer, world: table) changes an agent's fields before it is added
---@field prepare? fun(world: table, agents: table[]): fun(step: integer)? may return the changes to make in each frame
---@field mover? fun(world: table, agents: table[]): fun(poses: number[]) returns what takes the place of set_poses
---@field timed_from? "poses"|"changes"|"update" a frame does these in this order; "update"
---@field expected? fun(step: integer): table

crowd.RANGE, crowd.FOV = 512, 90
crowd.FRAME_SECONDS = 1 / 60
---@type bench.CrowdSetup
crowd.TWO_TEAMS = { title = "2,000 agents in two teams", sizes = { 1000, 1000 }, mutual = true }

local FRAMES = 100
local MIN_ORBIT, MAX_ORBIT = 16, 64
local WALK_SPEED = 120
local MIN_TURN_SPEED, MAX_TURN_SPEED = 45, 180
local KEY_BASE = 1000000

---@param level bench.Level
---@return number[][] places of the monsters, then of the items
function crowd.places(level)
  local places = {}
  for index = 1, #level.monsters + #level.items do
    places[index] = level.monsters[index] or level.items[index - #level.monsters]
  end
  return places
end

---@param level bench.Level
---@param setup bench.CrowdSetup
---@return bench.Crowd
function crowd.new(level, setup)
  local random, places, frames = new_random(), setup.places or crowd.places(level), {}
  for frame = 1, setup.frame_count or FRAMES do
    frames[frame] = {}
  end
  for agent = 1, setup.sizes[1] + setup.sizes[2] do
    local centre = places[math.ceil(random(0, #places))]
    local orbit, phase, heading = random(MIN_ORBIT, MAX_ORBIT), random(0, 2 * math.pi), random(0, 360)
    local turn_speed = random(MIN_TURN_SPEED, MAX_TURN_SPEED) * (random(-1, 1) < 0 and -1 or 1)
    for frame, poses in ipairs(frames) do
      local time = frame * crowd.FRAME_SECONDS
      local angle = phase + time * WALK_SPEED / orbit
      poses[4 * agent - 3] = centre[1] + orbit * math.cos(angle)
      poses[4 * agent - 2] = centre[2] + orbit * math.sin(angle)
      poses[4 * agent - 1] = 0
      poses[4 * agent] = (heading + time * turn_speed) % 360
    end
  end
  return { level = level, setup = setup, frames = frames }
end

-- Steps past the last frame play the frames back and forth.
local function poses_at(scene, step)
  local last = #scene.frames - 1
  return scene.frames[last + 1 - math.abs((step - 1) % (2 * last) - last)]
end

---@param observer integer agents are numbered from 1, team by team
---@param target integer
---@return integer key of a sighting in a set of answers
function crowd.key(observer, target)
  return observer * KEY_BASE + target
end

---@param key integer
---@return integer observer
---@return integer target
function crowd.pair(key)
  return math.floor(key / KEY_BASE), key % KEY_BASE
end

---@param scene bench.Crowd
---@param step integer
---@param key integer
---@return number[] line {x1, y1, x2, y2} from the observer to the target
function crowd.line(scene, step, key)
  local poses, observer, target = poses_at(scene, step), crowd.pair(key)
  return { poses[4 * observer - 3], poses[4 * observer - 2], poses[4 * target - 3], poses[4 * target - 2] }
end

---@param scene bench.Crowd
---@param step integer
---@param key integer
---@return number distance from the observer to the target
function crowd.distance(scene, step, key)
  local line = crowd.line(scene, step, key)
  return math.sqrt((line[3] - line[1]) ^ 2 + (line[4] - line[2]) ^ 2)
end

local function add_agents(world, setup, side)
  local fields = { range = crowd.RANGE, fov = crowd.FOV }
  for name, value in pairs(side.vision or {}) do
    fields[name] = value
  end
  local vision, agents = perception.vision(fields), {}
  for team, name in ipairs { "red", "blue" } do
    local eyes = (team == 1 or setup.mutual) and vision or nil
    for _ = 1, setup.sizes[team] do
      local agent = { position = { 0, 0 }, team = name, vision = eyes, awareness = side.awareness }
      if side.customize then
        side.customize(agent, #agents + 1, world)
      end
      agents[#agents + 1] = world:add_agent(agent)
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
      seen[crowd.key(number, numbers[target])] = true
    end
  end
  return seen
end

---@param scene bench.Crowd
---@param side bench.CrowdSide
---@return bench.Side
function crowd.side(scene, side)
  local function start()
    local world, began = side.new_world and side.new_world() or geometry.world(scene.level), {}
    local agents = add_agents(world, scene.setup, side)
    local change = side.prepare and side.prepare(world, agents)
    local move = side.mover and side.mover(world, agents)
    local function run_step(step)
      local poses = poses_at(scene, step)
      began.poses = harness.now()
      if move then
        move(poses)
      else
        world:set_poses(agents, poses)
      end
      if change then
        began.changes = harness.now()
        change(step)
      end
      began.update = harness.now()
      world:update(crowd.FRAME_SECONDS)
      return harness.now() - began[side.timed_from or "update"]
    end
    return run_step, function()
      return sightings_of(agents)
    end
  end
  return { name = side.name, exact = true, expected = side.expected, start = start }
end

---What a side should see, worked out from what is seen in the bare level with plain vision.
---@param scene bench.Crowd
---@param keeps? fun(key: integer, step: integer): boolean must drop some sightings; without it, all are kept
---@return fun(step: integer): table expected
function crowd.reference(scene, keeps)
  local run_step, get_answers = crowd.side(scene, { name = "reference" }).start()
  local known = {}
  local function work_out(step)
    run_step(step)
    local seen, dropped = get_answers(), false
    for key in pairs(keeps and seen or {}) do
      if keeps and not keeps(key, step) then
        seen[key], dropped = nil, true
      end
    end
    assert(dropped or not keeps, "what is being measured hides nobody")
    return seen
  end
  return function(step)
    known[step] = known[step] or work_out(step)
    return known[step]
  end
end

local function is_borderline(scene, step, key)
  local line, observer = crowd.line(scene, step, key), crowd.pair(key)
  local x, y, heading = line[3] - line[1], line[4] - line[2], math.rad(poses_at(scene, step)[4 * observer])
  local ahead = x * math.cos(heading) + y * math.sin(heading)
  local aside = math.abs(y * math.cos(heading) - x * math.sin(heading))
  local half = math.rad(crowd.FOV / 2)
  local beyond = math.sqrt(x * x + y * y) - crowd.RANGE
  local outside_cone = math.max(beyond, aside * math.cos(half) - ahead * math.sin(half))
  return math.abs(outside_cone) <= geometry.GRAZE or (outside_cone < 0 and geometry.grazes(scene.level, line))
end

---@param scene bench.Crowd
---@param fields table the `sides` and `ratios` of a bench.Contest, and any other fields to set
---@return bench.Contest
function crowd.contest(scene, fields)
  local work, steps = fields.work or scene.setup.title, fields.steps or #scene.frames
  local contest = {
    work = work,
    title = ("%s, range %d, fov %d, %d frames"):format(work, crowd.RANGE, crowd.FOV, steps),
    unit = "microseconds a frame",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = steps,
    check_every = 10,
    frames = true,
    is_borderline = function(key, step)
      return is_borderline(scene, step, key)
    end,
  }
  for name, value in pairs(fields) do
    contest[name] = value
  end
  return contest
end

return crowd
