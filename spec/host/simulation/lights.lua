-- A plot that plays a scene in the dark, among lights that move, change, follow agents, come and go.
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"

local function present_agent(stage)
  local agent = stage.dice:pick(stage.agents)
  return not agent.removed and agent or nil
end

local function add_light(stage)
  local dice = stage.dice
  local fields = { name = stage:name "light", range = dice:range() / 2, follows = present_agent(stage) }
  if dice:chance(0.7) then
    fields.follows, fields.position = nil, dice:place()
    fields.forward = dice:step()
  end
  fields.fov, fields.vertical_fov = dice:maybe(0.5, dice:fov()), dice:maybe(0.2, dice:real(20, 180))
  fields.brightness, fields.far_gain = dice:real(0, 0.6), dice:maybe(0.4, dice:real(0, 1))
  fields.blocked_by = dice:maybe(0.3, dice:layers())
  return stage.world:add_light(fields)
end

local function change_lights(stage)
  local dice, lights = stage.dice, stage.world:lights()
  for _, light in ipairs(lights) do
    if not light.follows and dice:chance(0.4) then
      light.position = dice:place()
      light.heading = dice:heading()
    end
    stage:ask_on_the_side()
    if stage.side_dice and not stage.scene.raycast then
      stage.world:light_at(stage.side_dice:place())
    end
  end
  dice:pick(lights).enabled = dice:chance(0.5)
  dice:pick(lights).range = dice:range()
  dice:pick(lights).blocked_by = dice:layers()
  dice:pick(lights).follows = dice:maybe(0.5, present_agent(stage))
  dice:pick(lights):remove()
  add_light(stage)
end

local function ask(stage)
  local dice, world = stage.dice, stage.world
  for _ = 1, 30 do
    stage:record("light at", world:light_at(dice:place()), world:light_at(dice:pick(stage.agents)))
    local observer = present_agent(stage)
    for _, target in ipairs(observer and world:agents_within(observer, stage.scene.size) or {}) do
      local found = observer:explain(target)
      stage:record("explain " .. found.reason, found.light, found.strength, found.zone)
    end
  end
  local light = dice:pick(world:lights())
  stage:record("light", light.name, light.position, light.forward, light.blocked_by, light.follows)
  stage:record("light's view", light:view():polygon(), light:scan { rays = 16 })
end

return function(stage)
  local dice, world = stage.dice, stage.world
  for _ = 1, stage.scene.lights do
    add_light(stage)
  end
  for index = 1, #stage.agents, 3 do
    local near = { name = "near", range = dice:length(), gain = 0.5, dark_gain = 1 }
    stage.agents[index].vision = { range = dice:range(), min_strength = 0.3, dark_gain = 0.1, zones = { near } }
  end
  for update in stage:updates() do
    world.ambient = dice:pick { 0, 0.1, 0.25, update % 4 / 3 }
    world:update(0.125)
    ask(stage)
    change_lights(stage)
    obstacles.change(stage)
    agents.move(stage)
    agents.change(stage)
  end
end
