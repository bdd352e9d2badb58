-- Prints the module's answers on seeded scenes, to the last bit, so that two builds can be compared. It is a plain
-- script because busted does not load on an emulated machine.
local Mirror = require "spec.support.mirror"
local RandomScene = require "spec.support.random_scene"
local space = require "spec.support.space"

local STYLES = { "flat", "whole", "whole_far", "fractional", "large", "far_off" }
local SEEDS, ROUNDS, QUERIES, CHANGES = 4, 6, 60, 5

local totals = { clear = 0, blocked = 0, hit = 0, miss = 0, near = 0, enter = 0, leave = 0, sighting = 0 }

local function say(kind, ...)
  totals[kind] = totals[kind] + 1
  print(kind, Mirror.describe { ... })
end

local function query(scene)
  local mirror, world = scene.mirror, scene.mirror.world
  local place, step = scene:place(), scene:step()
  local origin, filter = mirror:point(place), Mirror.filter(scene:filter())

  local clear, blocker = world:line_of_sight(origin, mirror:point(space.add(place, step)), filter)
  say(clear and "clear" or "blocked", blocker and blocker.name)

  local hit = space.length(step) > 0 and world:raycast(origin, mirror:point(step), math.huge, filter)
  if hit then
    say("hit", hit.obstacle.name, hit.distance, { hit.point:unpack() }, { hit.normal:unpack() })
  else
    say "miss"
  end

  for _, agent in ipairs(world:agents_within(origin, 2 * scene:length())) do
    say("near", agent.name)
  end
end

local function say_sighting(observer, target, sighting)
  say("sighting", observer.name, target.name, sighting.distance, sighting.angle, sighting.exposure, sighting.strength)
end

local function play(scene)
  local world = scene.mirror.world
  scene:add_agents()
  for index, agent in ipairs(scene.mirror.agents) do
    if agent.vision and index % 2 == 0 then
      agent.vision.rule = say_sighting
      scene.mirror:set(agent, "vision", agent.vision)
    end
  end
  for _, event in ipairs { "enter", "leave" } do
    world:on(event, function(observer, target)
      say(event, observer.name, target.name)
    end)
  end

  for _ = 1, ROUNDS do
    world:update(0.1)
    for _ = 1, QUERIES do
      query(scene)
    end
    for _ = 1, CHANGES do
      scene:change_obstacle()
      scene:change_agent()
    end
  end
end

for _, style in ipairs(STYLES) do
  for seed = 1, SEEDS do
    local scene = RandomScene.new(style, seed)
    print(scene.title)
    play(scene)
  end
end

for kind, total in pairs(totals) do
  assert(total >= 100, ("only %d answers of the kind '%s': too few to compare"):format(total, kind))
end
