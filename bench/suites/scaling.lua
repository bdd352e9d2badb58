-- How the time to add, update, move and remove everything grows with ten times the agents and obstacles.
local field = require "bench.lib.field"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local race = require "bench.lib.race"

local SMALL, LARGE, ROUNDS = 10000, 100000, 3
-- "About tenfold": the large world no longer fits the processor's caches. Quadratic work would give 100.
local MOST_GROWTH = 15
local PHASES = { "adding", "updating", "moving", "removing" }
local STRAY = 1e7
local CHANGES_A_QUERY, QUERY_REACH, STRIDE, UPDATES = 10, 200, 40, 3
-- By what share the two worlds' answers for each agent may differ. The small one has more edge.
local TOLERANCE = 0.1

local function shuffled(count)
  local random, order = new_random(), {}
  for index = 1, count do
    local other = math.ceil(random(0, index))
    order[index] = order[other]
    order[other] = index
  end
  return order
end

local function plan_for(count)
  local next_spot, plan = field.scatter(count), { agents = {}, obstacles = {}, order = shuffled(count) }
  for index = 1, count do
    plan.agents[index], plan.obstacles[index] = next_spot(), next_spot()
  end
  return plan
end

local function stepped(spot, into)
  into[1], into[2] = spot[1] + STRIDE, spot[2] + STRIDE
  return into
end

-- Returns each phase's nanoseconds, and the mean of each kind of answer.
local function live(plan)
  local world, add_agent, count = perception.world { axes = "z-up" }, field.agent_factory(), #plan.agents
  local agents, obstacles, point, near, times = {}, {}, {}, {}, {}
  local queries, clear, found = 0, 0, 0
  world:add_wall { points = { STRAY, STRAY, STRAY + 100, STRAY } }

  local function time_changes(change)
    race.collect_garbage()
    local start = harness.now()
    for index = 1, count do
      change(index)
      if index % CHANGES_A_QUERY == 0 then
        local spot = plan.agents[index]
        queries, clear = queries + 1, clear + (world:line_of_sight(spot, stepped(spot, point)) and 1 or 0)
        found = found + #world:agents_within(spot, QUERY_REACH, nil, near)
      end
    end
    return harness.now() - start
  end

  times.adding = time_changes(function(index)
    agents[index] = add_agent(world, plan.agents[index])
    obstacles[index] = (index % 2 == 0 and field.add_box or field.add_wall)(world, plan.obstacles[index])
  end)
  times.updating = 0
  for update = 1, UPDATES do
    for index, agent in ipairs(agents) do
      agent.heading = plan.agents[index].heading + 3 * update
    end
    local start = harness.now()
    world:update(1 / 60)
    times.updating = times.updating + harness.now() - start
  end
  local sightings = field.mean_sightings(world)
  times.moving = time_changes(function(index)
    agents[index].position = stepped(plan.agents[index], point)
    obstacles[index].position = stepped(plan.obstacles[index], point)
  end)
  times.removing = time_changes(function(index)
    agents[plan.order[index]]:remove()
    obstacles[plan.order[index]]:remove()
  end)
  assert(#world:agents() == 0 and #world:obstacles() == 1, "not all was removed")
  return times, { sightings = sightings, ["clear lines"] = clear / queries, ["agents found"] = found / queries }
end

local function check_same_work(small, large)
  for name, mean in pairs(small) do
    local is_alike = math.abs(large[name] / mean - 1) <= TOLERANCE
    assert(is_alike, ("the two worlds differ in their %s: %g and %g"):format(name, mean, large[name]))
  end
end

---@type bench.Suite
return {
  limits = function()
    local best, answers, rows = { {}, {} }, {}, {}
    for _ = 1, ROUNDS do
      for size, count in ipairs { SMALL, LARGE } do
        local times, means = live(plan_for(count))
        answers[size] = means
        for phase, time in pairs(times) do
          best[size][phase] = math.min(best[size][phase] or math.huge, time)
        end
      end
    end
    check_same_work(answers[1], answers[2])
    for index, phase in ipairs(PHASES) do
      local small, large = best[1][phase], best[2][phase]
      local name = ("%s %d, then %d: %.1f and %.1f ms"):format(phase, SMALL, LARGE, small / 1e6, large / 1e6)
      rows[index] = { ours = name, value = large / small, at_most = MOST_GROWTH }
    end
    return rows
  end,
}
