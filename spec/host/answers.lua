-- Prints the module's answers on seeded scenes, to the last bit, so that two builds can be compared. It is a plain
-- script because busted does not load on an emulated machine.
local Mirror = require "spec.support.mirror"
local RandomScene = require "spec.support.random_scene"
local random_view = require "spec.support.random_view"
local space = require "spec.support.space"

local STYLES = { "flat", "whole", "whole_far", "fractional", "large", "far_off" }
local SEEDS, ROUNDS, QUERIES, VIEWS, CHANGES = 4, 6, 60, 3, 5

local totals = {}
for kind in ("clear blocked hit miss near enter leave sighting exact rays mesh scan inside outside"):gmatch("%S+") do
  totals[kind] = 0
end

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

local function say_view(scene, method, view, eye)
  say(method, view:area(), view:polygon())
  for _ = 1, 4 do
    say(view:contains(scene.mirror:point(space.add(eye, scene:step()))) and "inside" or "outside")
  end
end

local function look_around(scene)
  local world, fields, eye = scene.mirror.world, random_view.fields(scene)
  say_view(scene, "exact", world:view(fields), eye)
  fields.method, fields.resolution = "rays", 0.1
  local fan = world:view(fields)
  say_view(scene, "rays", fan, eye)
  local mesh = fan:mesh { space = scene.random:pick { "world", "local" } }
  say("mesh", mesh.vertices, mesh.uvs, mesh.triangles)

  local cone = random_view.cone(scene)
  cone.rays = scene.random:whole(1, 70)
  say("scan", world:scan(cone))

  local agent = scene.random:pick(scene.mirror.agents)
  if agent.vision then
    say_view(scene, "exact", agent.handle:view(), agent.position)
    say("scan", agent.handle:scan { rays = 16 })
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
    for _ = 1, VIEWS do
      look_around(scene)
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
