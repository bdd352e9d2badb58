-- A plot of armies with team_sees_all, among riders, aircraft and detectors.
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"
local perception = require "perception"

local function make_visions(stage)
  local dice, visions = stage.dice, {}
  local function rule(observer, target, sighting)
    stage:record("army's rule", observer, target, sighting.strength)
    return sighting.exposure
  end
  for index = 1, 12 do
    local vision = { range = dice:range(), fov = dice:maybe(0.4, dice:fov()), far_gain = 0.5, min_strength = 0.3 }
    vision.team_sees_all, vision.max_targets = index > 2, dice:maybe(0.9, dice:whole(0, 2))
    vision.lose_range, vision.lose_strength = dice:maybe(0.4, 1.3 * vision.range), dice:maybe(0.4, 0.1)
    vision.interval, vision.ignore_height = dice:maybe(0.3, 0.3), dice:chance(0.4)
    vision.blocked_by, vision.targets = dice:maybe(0.2, dice:layers()), dice:maybe(0.4, { "unit", "default" })
    vision.zones = dice:maybe(0.4, { { name = "focus", range = dice:range() / 2, targets = "animal" } })
    vision.rule = index == 12 and rule or nil
    visions[index] = perception.vision(vision)
  end
  return visions
end

local function enlist(stage, agent, visions)
  local dice = stage.dice
  agent.vision = dice:pick(visions)
  agent.ignore = dice:filter({}, stage.world:obstacles(stage.list)).ignore
end

return function(stage)
  local dice, world, visions = stage.dice, stage.world, make_visions(stage)
  for _, agent in ipairs(stage.agents) do
    enlist(stage, agent, visions)
  end
  for update in stage:updates() do
    world:update(0.125, update % 3 == 0 and dice:pick { 0, 5 } or nil)
    for _ = 1, 6 do
      local agent, other = dice:pick(stage.agents), dice:pick(stage.agents)
      enlist(stage, agent, visions)
      local found = agent:explain(other)
      stage:record("explain " .. found.reason, found.strength, found.distance, agent.ignore, agent:scan { rays = 4 })
      stage:record("team_sees", world:team_sees(agent.team, other), world:team_sees({ "blue", 3 }, other))
      agents.change(stage)
      stage:ask_on_the_side(true)
    end
    agents.move(stage)
    obstacles.change(stage)
  end
  stage:record("check", world:check())
end
