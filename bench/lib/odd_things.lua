-- An ordinary town of 10,000 agents among 10,000 boxes, and odd things that a game might add to it.
local new_random = require "bench.lib.random"
local perception = require "perception"

local odd_things = {}

local COUNT, SIDE, RANGE, FOV, BOX = 10000, 1000, 30, 90, { 2, 2 }
local QUERIES = 200
local SHORT_SIGHT = perception.vision { range = RANGE / math.sqrt(2), fov = FOV }

---@class bench.Town
---@field world table
---@field agents table[]
---@field random fun(low: number, high: number): number

---@class bench.Oddity has a name and any of the others
---@field name string
---@field districts? integer splits the town into this many by this many, far apart
---@field awareness? table the agents' profile
---@field agent? fun(fields: table, index: integer) changes the fields of each agent
---@field box? fun(fields: table, index: integer) changes the fields of each box
---@field add? fun(town: bench.Town) adds to the finished town

local function spot(random)
  return { random(0, SIDE), random(0, SIDE) }
end

local function far(random)
  return 10 ^ random(4.5, 9) * (random(0, 1) < 0.5 and -1 or 1)
end

local function times(count, add)
  return function(town)
    for index = 1, count do
      add(town.world, town.random, index)
    end
  end
end

local function parked_boxes(enabled)
  return function(town)
    local place = { far(town.random), far(town.random) }
    for _ = 1, COUNT / 5 do
      town.world:add_box { position = place, size = BOX, enabled = enabled }
    end
  end
end

local function long_wall(random, fields)
  fields.points = { 0, random(0, SIDE), SIDE, random(0, SIDE) }
  return fields
end

---@type bench.Oddity[]
odd_things.list = {
  { name = "4 districts", districts = 2 },
  { name = "16 districts", districts = 4 },
  { name = "parked boxes, disabled", add = parked_boxes(false) },
  { name = "parked boxes, enabled", add = parked_boxes(true) },
  {
    name = "parked agents, far out on all sides",
    add = times(20, function(world, random)
      world:add_agent { position = { far(random), far(random) }, team = 0 }
    end),
  },
  {
    name = "a pool of disabled agents",
    add = times(COUNT, function(world)
      world:add_agent { enabled = false, team = 0, vision = { range = RANGE } }
    end),
  },
  {
    name = "stray walls, far out on all sides",
    add = times(20, function(world, random)
      world:add_wall { position = { far(random), far(random) }, points = { 0, 0, 5, 5 } }
    end),
  },
  {
    name = "sparse country around the town",
    add = times(COUNT / 2, function(world, random)
      world:add_box { position = { random(-30, 30) * SIDE, random(-30, 30) * SIDE }, size = BOX }
    end),
  },
  {
    name = "a giant agent",
    add = times(1, function(world, random)
      world:add_agent { position = spot(random), radius = random(50, 100), team = 0 }
    end),
  },
  {
    name = "an agent with a hundred sight points",
    add = times(1, function(world, random)
      local points = {}
      for index = 1, 100 do
        points[index] = { random(-5, 5), random(-5, 5) }
      end
      world:add_agent { position = spot(random), sight_points = points, team = 0 }
    end),
  },
  {
    name = "an observer with an endless range",
    add = times(1, function(world, random)
      world:add_agent { position = spot(random), vision = { range = math.huge, max_targets = 1 }, team = 0 }
    end),
  },
  {
    name = "an observer with a rule, and keen ears",
    add = times(1, function(world, random)
      local vision = { range = RANGE, rule = function() end }
      world:add_agent { position = spot(random), vision = vision, hearing = { sensitivity = 100 } }
    end),
  },
  {
    name = "long wires overhead",
    add = times(100, function(world, random)
      world:add_wall(long_wall(random, { position = { 0, 0, 5 }, height = 0.1 }))
    end),
  },
  {
    name = "long walls",
    add = times(10, function(world, random)
      world:add_wall(long_wall(random, {}))
    end),
  },
  {
    name = "a wall around the town, and a floor",
    add = times(1, function(world, random)
      local out = SIDE * random(0.01, 10)
      local low, high = -out, SIDE + out
      world:add_wall { points = { low, low, high, low, high, high, low, high }, closed = true }
      world:add_box { position = { SIDE / 2, SIDE / 2, -2 }, size = { 2 * SIDE, 2 * SIDE, 1 } }
    end),
  },
  {
    name = "large buildings",
    add = times(10, function(world, random)
      world:add_box { position = spot(random), size = { random(20, 200), random(20, 200) } }
    end),
  },
  {
    name = "a layer for every box",
    box = function(fields, index)
      fields.layer = "box " .. index
    end,
  },
  {
    name = "a layer for every agent",
    agent = function(fields, index)
      fields.layer = "agent " .. index
    end,
  },
  {
    name = "a vision for every agent",
    agent = function(fields)
      fields.vision = { range = RANGE, fov = FOV }
    end,
  },
  {
    -- Each agent has twice the enemies, so a shorter range keeps the work the same.
    name = "a hundred teams",
    agent = function(fields, index)
      fields.team, fields.vision = index % 100, SHORT_SIGHT
    end,
  },
}

---@param seed integer
---@param oddity? bench.Oddity
---@return bench.Town
function odd_things.town(seed, oddity)
  oddity = oddity or { name = "plain" }
  local town = { world = perception.world(), agents = {}, random = new_random(seed) }
  local vision, district_side = perception.vision { range = RANGE, fov = FOV }, SIDE / (oddity.districts or 1)
  local awareness = oddity.awareness and perception.awareness(oddity.awareness)
  local gap = SIDE * town.random(10, 100)
  local function place()
    local at = spot(town.random)
    return { at[1] + gap * math.floor(at[1] / district_side), at[2] + gap * math.floor(at[2] / district_side) }
  end
  for index = 1, COUNT do
    local agent = { position = place(), heading = town.random(0, 360), team = index % 2 }
    local box = { position = place(), size = BOX }
    agent.vision, agent.awareness = vision, awareness
    if oddity.agent then
      oddity.agent(agent, index)
    end
    if oddity.box then
      oddity.box(box, index)
    end
    town.agents[index] = town.world:add_agent(agent)
    town.world:add_box(box)
  end
  if oddity.add then
    oddity.add(town)
  end
  return town
end

-- An update, and a few of each query.
---@param town bench.Town
---@return fun() frame
function odd_things.frame_of(town)
  local world, list, view = town.world, {}, nil
  return function()
    world:update(1 / 60)
    for index = 1, QUERIES do
      local agent = town.agents[index]
      world:agents_within(agent, RANGE, nil, list)
      world:raycast(agent, agent.forward, RANGE)
      if index % 10 == 0 then
        view = agent:view { into = view }
      end
    end
  end
end

-- Everyone looks for the nearest enemy at any distance, on open ground.
---@param seed integer
---@param count integer
---@param layout "mixed"|"apart" whether the two teams mingle, or each holds one half of the ground
---@return table world
function odd_things.snipers(seed, count, layout)
  local world, random, side = perception.world(), new_random(seed), 10 * math.sqrt(count)
  local vision = perception.vision { range = math.huge, max_targets = 1 }
  for index = 1, count do
    local x, y = random(0, side), random(0, side)
    local team = layout == "mixed" and index % 2 or math.floor(2 * x / side)
    world:add_agent { position = { x, y }, vision = vision, team = team }
  end
  return world
end

return odd_things
