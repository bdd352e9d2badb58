-- Prints the module's answers on seeded scenes, to the last bit, so that two builds can be compared. It is a plain
-- script because busted does not load on an emulated machine.
local Mirror = require "spec.support.mirror"
local RandomScene = require "spec.support.random_scene"
local landscape = require "spec.support.landscape"
local random_view = require "spec.support.random_view"
local space = require "spec.support.space"

local STYLES = { "flat", "whole", "whole_far", "fractional", "large", "far_off" }
local GROUND_STYLES = { "whole_ground", "whole_far_ground", "fractional_ground", "wide_ground" }
local SEEDS, ROUNDS, QUERIES, VIEWS, CHANGES = 4, 6, 60, 3, 5

local totals = {}
for kind in ("clear blocked hit miss near enter leave sighting exact rays mesh scan inside outside"):gmatch("%S+") do
  totals[kind] = 0
end

for kind in ("ground void accepted no_ground collision slope step fog"):gmatch("%S+") do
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

local function survey(scene)
  local random, mirror, layers = scene.random, scene.mirror, scene:layers() or { "ground", "stone" }
  local found = mirror.world:ground_at(mirror:point(scene:place()), layers)
  if found then
    say("ground", found.obstacle.name, found.slope, { found.point:unpack() }, { found.normal:unpack() })
  else
    say "void"
  end

  local site = { position = scene:place(), heading = scene:heading(), ground = layers, agents = "glass" }
  site.radius = random:maybe(0.3, scene:length() / 2)
  site.size = not site.radius and { scene:length(), scene:length(), scene:height() } or nil
  site.max_slope, site.max_step = random:maybe(0.4, 40), random:maybe(0.5, scene.style.size / 8)
  site.margin = random:pick { 0, scene.style.size / 8 }
  for _, method in ipairs { "exact", "probes" } do
    site.method = method
    local _, report = mirror.world:can_place(landscape.fields_of(mirror, site))
    local culprit, point = report.obstacle or report.agent, report.point and { report.point:unpack() }
    say(report.reason or "accepted", report.slope or "", report.step or "", report.height or "", point or "")
    print(culprit and culprit.name)
  end
end

local function say_fog(scene)
  local style, mirror = scene.style, scene.mirror
  local corner = space.subtract(style.centre or { 0, 0, 0 }, { style.spread, style.spread, 0 })
  local fields = { position = mirror:point(corner), cell_size = style.spread / 8, columns = 16, rows = 16 }
  fields.team, fields.height = scene.random:pick { "red", "blue" }, scene:height()
  local fog = mirror.world:fog(fields)
  fog:update()
  say("fog", (fog:bytes():gsub("[^\255]", "."):gsub("\255", "#")))
end

local function say_sighting(observer, target, sighting)
  say("sighting", observer.name, target.name, sighting.distance, sighting.angle, sighting.exposure, sighting.strength)
end

local function play(scene)
  local world = scene.mirror.world
  scene:add_agents()
  if scene.style.samples then
    scene.mirror:set(scene.mirror.obstacles[1], "layer", "ground")
  end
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
      survey(scene)
    end
    say_fog(scene)
    for _ = 1, VIEWS do
      look_around(scene)
    end
    for _ = 1, CHANGES do
      scene:change_obstacle()
      scene:change_agent()
    end
  end
end

for _, styles in ipairs { STYLES, GROUND_STYLES } do
  for _, style in ipairs(styles) do
    for seed = 1, SEEDS do
      local scene = RandomScene.new(style, seed)
      print(scene.title)
      play(scene)
    end
  end
end

for kind, total in pairs(totals) do
  assert(total >= 100, ("only %d answers of the kind '%s': too few to compare"):format(total, kind))
end
