-- A plot whose noises find their way around obstacles that keep changing.
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"
local perception = require "perception"

local function hearings(stage)
  local function rule(listener, noise)
    stage:record("hearing's rule", listener, noise)
    return noise.level > 0.3 and 1.5 - noise.level
  end
  local all = stage.dice.LAYERS
  return {
    perception.hearing { around = all, far_gain = 0.25 },
    perception.hearing { around = all, muffle = { stone = 0.5, glass = 0.9 }, allies = false, rule = rule },
    perception.hearing { around = { "default", "stone" }, muffle = { glass = 0.7 }, min_gap = stage.scene.size / 4 },
    perception.hearing { around = all, muffle = { default = 0.6 }, min_gap = 1, sensitivity = 1.5, far_gain = 0 },
    perception.hearing { targets = "default", rule = rule },
  }
end

local function noise_of(stage)
  local dice = stage.dice
  local noise = { position = dice:place(), range = dice:range(), level = dice:real(0, 1) }
  noise.source, noise.data = dice:maybe(0.5, dice:pick(stage.agents)), dice:maybe(0.5, "footstep")
  return noise
end

return function(stage)
  local dice, world, profiles = stage.dice, stage.world, hearings(stage)
  for _ in stage:updates() do
    for index, agent in ipairs(stage.agents) do
      agent.hearing = profiles[index % #profiles + 1]
    end
    for _ = 1, 2 do
      world:noise(noise_of(stage))
    end
    world:update(0.125)
    for _ = 1, stage.scene.agents / 2 do
      local agent = dice:pick(stage.agents)
      local report = agent:explain_noise(noise_of(stage))
      stage:record("explain_noise " .. report.reason, report, agent:memories())
      stage:ask_on_the_side()
    end
    agents.move(stage)
    obstacles.change(stage)
  end
  stage:record("check", world:check())
end
