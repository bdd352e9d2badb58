local RandomScene = require "spec.support.random_scene"
local event_log = require "spec.support.event_log"
local model = require "spec.support.model.scene"
local names_of = require("spec.support.expect").names_of
local sight = require "spec.support.model.sight"

local PLANS = {
  { style = "flat", scenes = 4, rounds = 12 },
  { style = "whole", scenes = 8, rounds = 12 },
  { style = "whole_far", scenes = 4, rounds = 12 },
  { style = "fractional", scenes = 4, rounds = 8 },
  { style = "large", scenes = 2, rounds = 4 },
  { style = "far_off", scenes = 2, rounds = 4 },
}

-- The order of teams within the hides or the reveals is open, so these runs are compared sorted.
local function canonical(events)
  local result, run = {}, {}
  for i, event in ipairs(events) do
    local kind = event:match("^%a+")
    run[#run + 1] = event
    if kind ~= (events[i + 1] or ""):match("^%a+") then
      if kind == "hide" or kind == "reveal" then
        table.sort(run)
      end
      result[#result + 1], run = table.concat(run, "; "), {}
    end
  end
  return result
end

local function check_sightings(scene, state)
  local agents = scene.paired.agents
  for _, agent in ipairs(agents) do
    local targets, observers = {}, {}
    for _, other in ipairs(agents) do
      local sees = state.sightings[agent.name .. " " .. other.name] == true
      scene:check(agent.handle:sees(other.handle) == sees, "sees should be " .. tostring(sees), { agent, other })
      targets[#targets + 1] = sees and other or nil
      observers[#observers + 1] = state.sightings[other.name .. " " .. agent.name] and other
    end
    scene:check(names_of(agent.handle:visible_targets()) == names_of(targets), "visible_targets should agree", agent)
    scene:check(names_of(agent.handle:seen_by()) == names_of(observers), "seen_by should agree", agent)
    local known = agent.team == "red" or state.revealed[agent.name .. " red"] == true
    scene:check(scene.paired.world:team_sees("red", agent.handle) == known, "team_sees should agree", agent)
  end
end

local function change(scene)
  for _ = 1, scene.style.agents / 2 do
    scene:change_agent()
  end
  for _ = 1, scene.style.obstacles / 5 do
    scene:change_obstacle()
  end
end

-- Calls what `start(scene)` returns before each round of changes, and sums the results.
local function run(plan, start)
  local total = 0
  for seed = 1, plan.scenes do
    local scene = RandomScene.new(plan.style, seed)
    scene:add_agents()
    local round = start(scene)
    for _ = 1, plan.rounds do
      total = total + round()
      change(scene)
    end
  end
  return total
end

local function compare_updates(scene)
  local take, state = event_log.listen(scene.paired.world), nil
  return function()
    local events
    state, events = sight.update(scene.paired, state)
    scene.paired.world:update(0.1)
    check_sightings(scene, state)
    assert.same(canonical(events), canonical(take()), scene.title)
    return #events
  end
end

local function compare_neighbours(scene)
  local paired = scene.paired
  return function()
    local count = 0
    for _ = 1, 5 do
      local place, radius, layers = scene:place(), scene:number(0, scene.style.spread), scene:layers()
      local expected = model.agents_within(paired, place, radius, layers)
      local found = paired.world:agents_within(paired:point(place), radius, layers)
      assert.equal(names_of(expected), names_of(found), scene.title)
      count = count + #found
    end
    return count
  end
end

for _, plan in ipairs(PLANS) do
  describe(("in changing %s scenes,"):format(plan.style), function()
    it("sightings and events agree with brute force", function()
      assert.is_true(run(plan, compare_updates) > 100)
    end)

    it("agents_within agrees with brute force", function()
      assert.is_true(run(plan, compare_neighbours) > 50)
    end)
  end)
end

describe("in a crowd that walks about", function()
  it("sightings and events agree with brute force", function()
    local scene = RandomScene.new("fractional", 100)
    for _ = 1, 15 do
      scene.paired:remove(scene.paired.obstacles[1])
    end
    for _ = 1, 100 do
      scene.paired:set(scene:add_agent(), "vision", { range = scene:length() * 2, fov = 120 })
    end
    scene.paired:set(scene:add_agent(), "position", { 1e7, 1e7, 0 })
    local round = compare_updates(scene)
    for _ = 1, 3 do
      assert.is_true(round() > 50)
      for _ = 1, 100 do
        scene.paired:set_pose(scene.random:pick(scene.paired.agents), scene:place(), scene:heading())
      end
    end
  end)
end)
