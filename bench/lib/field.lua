-- Any number of agents, boxes and walls, scattered over a square at one density.
local new_random = require "bench.lib.random"
local perception = require "perception"

local field = {}

-- With one agent and one obstacle to each such square, an agent sees about three others, as on a Freedoom level.
local SPACING, RANGE, FOV = 128, 512, 90
local BOX_SIZE, WALL_POINTS = { 48, 32 }, { 0, 0, 96, 0 }

---@alias bench.Spot { [1]: number, [2]: number, heading: number }

---@param count integer how many agents, or obstacles, the square is for
---@return fun(): bench.Spot next_spot
function field.scatter(count)
  local random, side = new_random(), SPACING * math.sqrt(count)
  return function()
    return { random(0, side), random(0, side), heading = random(0, 360) }
  end
end

---@param world table
---@param spot bench.Spot
---@return table obstacle
function field.add_box(world, spot)
  return world:add_box { position = spot, heading = spot.heading, size = BOX_SIZE }
end

---@param world table
---@param spot bench.Spot
---@return table obstacle
function field.add_wall(world, spot)
  return world:add_wall { position = spot, heading = spot.heading, points = WALL_POINTS }
end

---@param remembers? boolean whether the agents have hearing and awareness too
---@return fun(world: table, spot: bench.Spot): table add_agent to each of two teams in turn, with shared profiles
function field.agent_factory(remembers)
  local fields = {
    vision = perception.vision { range = RANGE, fov = FOV },
    hearing = remembers and perception.hearing {} or nil,
    awareness = remembers and perception.awareness {} or nil,
  }
  return function(world, spot)
    fields.position, fields.heading, fields.team = spot, spot.heading, fields.team == "red" and "blue" or "red"
    return world:add_agent(fields)
  end
end

---@param world table
---@return number sightings for each agent, as of the last update
function field.mean_sightings(world)
  local agents, targets, total = world:agents(), {}, 0
  for _, agent in ipairs(agents) do
    total = total + #agent:visible_targets(targets)
  end
  return total / #agents
end

return field
