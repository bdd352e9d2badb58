-- A plot whose agents look up and down, keep faint targets, ignore jumps and merge noises. It suits a side view too.
local agents = require "spec.host.simulation.agents"

local function tune(stage, agent)
  local dice = stage.dice
  agent.pitch = dice:pick { dice:real(-60, 60), dice:real(-60, 60), 0, 90, -90 }
  local vision = { range = dice:range(), fov = dice:fov(), far_gain = 0, min_strength = 0.4 }
  vision.lose_strength, vision.max_targets = dice:real(0, 0.4), dice:maybe(0.3, 2)
  agent.vision, agent.hearing = vision, {}
  agent.awareness = { teleport_speed = 2 * dice:length(), merge_range = 2 * dice:length() }
end

local function ask(stage, agent, light)
  local dice, world, other = stage.dice, stage.world, stage.dice:pick(stage.agents)
  local found = agent:explain(other)
  stage:record("explain " .. found.reason, found.strength, found.angle, found.light)
  stage:record("stance", agent.position, agent.eye, agent.forward, agent:bearing(other), agent:memories())
  stage:record("turn_toward", agent:turn_toward(other, dice:maybe(0.5, 30)), agent.forward)
  stage:record("near", world:agents_within(dice:place(), dice:length()))
  light.follows = agent
  stage:record("tilted views", agent:scan { rays = 8, height = dice:height() }, light:view():area(), light.heading)
end

return function(stage)
  local dice, world = stage.dice, stage.world
  local light = world:add_light { range = dice:range(), fov = 70 }
  world.ambient = 0.8
  for update in stage:updates() do
    for _, agent in ipairs(stage.agents) do
      if update == 1 or dice:chance(0.1) then
        tune(stage, agent)
      end
    end
    agents.disturb(stage)
    world:update(0.125)
    for _ = 1, stage.scene.agents / 4 do
      local agent = dice:pick(stage.agents)
      tune(stage, agent) -- a handler may have replaced it, or its vision
      ask(stage, agent, light)
      stage:ask_on_the_side()
    end
    agents.move(stage)
    agents.change(stage)
  end
  stage:record("check", world:check())
end
