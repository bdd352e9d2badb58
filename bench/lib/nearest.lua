-- A contest between ways to find the nearest target of each of 10,000 agents, who see about three each.
local field = require "bench.lib.field"
local harness = require "perception.bench.harness"
local perception = require "perception"

local AGENTS, STEPS = 10000, 10
local IN_LUA, BY_AGENT, BY_GROUP = "a Lua loop over visible_targets", "agent:nearest_target", "group:nearest_targets"

-- It uses `pose`, which makes no garbage. That is right here because all eyes are at one height.
local function in_lua(_, agents, nearest)
  local targets = {}
  return function()
    for number = 1, #agents do
      local best, least = false, math.huge
      local x, y, z = agents[number]:pose()
      agents[number]:visible_targets(targets)
      for index = 1, #targets do
        local to_x, to_y, to_z = targets[index]:pose()
        local square = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y) + (to_z - z) * (to_z - z)
        if square < least then
          best, least = targets[index], square
        end
      end
      nearest[number] = best
    end
  end
end

local function by_agent(_, agents, nearest)
  return function()
    for number = 1, #agents do
      nearest[number] = agents[number]:nearest_target() or false
    end
  end
end

local function by_group(world, agents, nearest)
  local group = world:group(agents)
  return function()
    group:nearest_targets(nearest)
  end
end

local function side(name, prepare)
  local function start()
    local world, agents, numbers, nearest = perception.world(), {}, { [false] = 0 }, {}
    local next_spot, add_agent = field.scatter(AGENTS), field.agent_factory()
    for number = 1, AGENTS do
      field.add_box(world, next_spot())
      agents[number] = add_agent(world, next_spot())
      numbers[agents[number]] = number
    end
    world:update(1)
    local find = prepare(world, agents, nearest)
    local function step()
      local began = harness.now()
      find()
      return harness.now() - began
    end
    local function answers()
      local found = {}
      for number, target in ipairs(nearest) do
        found[number] = numbers[target]
      end
      return found
    end
    return step, answers
  end
  return { name = name, exact = true, start = start }
end

---@param work string
---@return bench.Contest
return function(work)
  return {
    work = work,
    title = work,
    unit = "nanoseconds an agent",
    nanoseconds_per_unit = AGENTS,
    rounds = 5,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    peerless = true,
    sides = { side(IN_LUA, in_lua), side(BY_AGENT, by_agent), side(BY_GROUP, by_group) },
    ratios = { { ours = BY_GROUP, peer = IN_LUA, at_least = 10 }, { ours = BY_AGENT, peer = IN_LUA } },
  }
end
