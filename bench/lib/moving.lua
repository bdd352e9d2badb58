-- A contest between ways to move 10,000 agents, with no update. A game keeps its positions and headings in lists of its
-- own, and each side's time includes writing them to where the module reads them.
local field = require "bench.lib.field"
local harness = require "perception.bench.harness"
local perception = require "perception"

local moving = {}

local AGENTS, STEPS = 10000, 30

moving.WORLD, moving.GROUP = "world:set_poses from a table", "group:set_poses from a table"

---@class bench.Units what the game itself knows, a list for each
---@field x number[]
---@field y number[]
---@field heading number[]

---@param poses number[]
---@param units bench.Units
local function write_table(poses, units)
  local x, y, heading = units.x, units.y, units.heading
  for unit = 1, #x do
    poses[4 * unit - 3], poses[4 * unit - 2], poses[4 * unit - 1], poses[4 * unit] = x[unit], y[unit], 0, heading[unit]
  end
end

local function walk(units)
  for unit = 1, AGENTS do
    units.x[unit], units.y[unit] = units.x[unit] + 0.7, units.y[unit] - 0.3
    units.heading[unit] = (units.heading[unit] + 1.9) % 360
  end
end

local function poses_and_directions(agents)
  local numbers = {}
  for _, agent in ipairs(agents) do
    for _, number in ipairs { agent.forward.x, agent.forward.y, agent:pose() } do
      numbers[#numbers + 1] = number
    end
  end
  return numbers
end

---@param name string
---@param prepare fun(world: table, agents: table[], units: bench.Units): fun(), fun() gives the writes, and the call
---@param counts_writes boolean
---@return bench.Side
function moving.side(name, prepare, counts_writes)
  local function start()
    local world, agents, units = perception.world(), {}, { x = {}, y = {}, heading = {} }
    local next_spot, add_agent = field.scatter(AGENTS), field.agent_factory()
    for unit = 1, AGENTS do
      local spot = next_spot()
      agents[unit], units.x[unit], units.y[unit], units.heading[unit] =
        add_agent(world, spot), spot[1], spot[2], spot.heading
    end
    local write, call = prepare(world, agents, units)
    local function step()
      walk(units)
      local began = harness.now()
      write()
      began = counts_writes and began or harness.now()
      call()
      return harness.now() - began
    end
    return step, function()
      return poses_and_directions(agents)
    end
  end
  return { name = name, exact = true, start = start }
end

---@param by_group boolean
---@param counts_writes boolean
---@return bench.Side
function moving.table_side(by_group, counts_writes)
  return moving.side(by_group and moving.GROUP or moving.WORLD, function(world, agents, units)
    local group, poses = by_group and world:group(agents), {}
    local function write()
      write_table(poses, units)
    end
    local function call()
      if group then
        group:set_poses(poses)
      else
        world:set_poses(agents, poses)
      end
    end
    return write, call
  end, counts_writes)
end

---@param work string
---@param sides bench.Side[]
---@param ratios bench.Ratio[]
---@return bench.Contest
function moving.contest(work, sides, ratios)
  return {
    work = work,
    title = work,
    unit = "nanoseconds an agent",
    nanoseconds_per_unit = AGENTS,
    rounds = 7,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    peerless = true,
    sides = sides,
    ratios = ratios,
  }
end

return moving
