-- A plot that asks where agents would be seen: danger, also from inside a rule, and views at a target's height.
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"
local perception = require "perception"

local function add_lookout(stage, spy)
  local is_asking = false
  local function rule(lookout, target)
    stage:record("lookout's rule", target.position, spy.body.position)
    if target ~= spy and not is_asking then
      is_asking = true
      local strength = stage.world:danger(spy, lookout.position + stage.vec(1, 0, 1))
      is_asking = false
      return 1 + strength
    end
  end
  local vision = perception.vision { range = 2 * stage.scene.size, far_gain = 0.5, rule = rule }
  stage.world:add_agent { name = "lookout", position = stage.dice:place(), eye_height = 1, vision = vision }
end

local function ask_danger(stage, spy)
  local dice = stage.dice
  for _ = 1, stage.scene.agents do
    local strength, observer = stage.world:danger(dice:chance(0.5) and spy or dice:pick(stage.agents), dice:place())
    stage:record(observer and "danger" or "no danger", strength, observer)
  end
  if stage.side_dice and not stage.scene.raycast then
    stage.on_the_side = true
    stage.world:danger(spy, stage.side_dice:place())
    stage.on_the_side = false
  end
end

local function take_views(stage, torch)
  local dice, agent = stage.dice, stage.dice:pick(stage.agents)
  local function record_view(viewer, options)
    options.target_height, options.resolution = dice:height() - 1, 0.05
    options.edge_iterations = stage.scene.raycast and 1 or 3
    local view = viewer:view(options)
    stage:record("view at a height", view:area(), view:contains(dice:place()), view:mesh().vertices)
  end
  record_view(stage.world, { origin = dice:place(), height = 2, range = dice:range(), fov = dice:fov() })
  record_view(torch, {})
  if agent.vision and agent.vision.range < math.huge then
    record_view(agent, {})
  end
end

return function(stage)
  local dice, world = stage.dice, stage.world
  local body = world:add_box { name = "spy's body", size = { 1, 1, 1 } }
  local spy = world:add_agent { name = "spy", position = dice:place(), eye_height = 1, radius = 0.5, body = body }
  local torch = world:add_light { follows = spy, range = dice:range(), fov = 200, brightness = 0.4 }
  world:add_light { position = dice:place(), range = dice:range() }
  add_lookout(stage, spy)
  for update in stage:updates() do
    world.ambient = update % 2 == 0 and 1 or 0.25
    ask_danger(stage, spy)
    take_views(stage, torch)
    world:update(0.125)
    spy.position = dice:place()
    obstacles.change(stage)
    agents.move(stage)
    agents.change(stage)
  end
end
