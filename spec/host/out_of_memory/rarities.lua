-- What the simulation's scenes seldom or never allocate for.
local perception = require "perception"

local function crowd(stage, world)
  local function rule()
    return true
  end
  local vision = perception.vision { range = 50, max_targets = 18, interval = 1, rule = rule }
  local agents = {}
  for index = 1, 20 do
    agents[index] = world:add_agent { name = "agent" .. index, position = { index, 300 } }
  end
  world:on("state", function(...)
    stage:record("state", ...)
  end)
  local guard = agents[1]
  guard.vision, guard.awareness = vision, { fill_time = 0, states = { a = 0.1, b = 0.2, c = 0.3, d = 0.4, e = 0.5 } }
  for _ = 1, 2 do -- the second only carries the sightings over
    world:update(0.01)
    stage:record("memories", guard:memories(), guard:visible_targets(), agents[2]:seen_by())
  end
  stage:record("text", tostring(guard), tostring(guard:explain(agents[2])), tostring(guard.eye))
  guard.awareness = nil
  world:update(0)
end

local function slivers(stage, world)
  local walls, layers = {}, {}
  for index = 1, 40 do
    walls[index] = world:add_wall { name = "sliver", points = { 100, index / 500, 100, index / 500 + 0.001 } }
    layers[index] = "layer" .. index
  end
  world:add_wall { name = "backdrop", points = { 101, 0.07, 101, 0.075 } }
  world:add_wall { name = "through the eye", points = { 0, -5, 0, 5 } }
  world:add_wall { name = "grazed", points = { 10, -10, 20, -20 } }
  world:add_wall { name = "tipped", points = { 30, 0, 30, -1 } }
  stage:record("view", world:view({ origin = { 0, 0 }, heading = 0, range = 200 }):polygon())
  stage:record("scan", world:scan { origin = { 1, 0 }, heading = 0, range = 200, fov = 10, rays = 1 })
  stage:record("filters", world:line_of_sight({ 1, 0 }, { 200, 0.1 }, { blocked_by = layers, ignore = walls }))
end

local function stacked_grounds(stage, world)
  for index = 1, 12 do
    world:add_sphere { name = "mound", position = { -100 + index, 0 }, radius = index, layer = "ground" }
  end
  stage:record("site", world:can_place { position = { -90, 0 }, radius = 4 })
end

local function building_sites(stage, world)
  world:add_terrain { name = "hill", heights = { { 0, 1, 0 }, { 1, 3, 1 }, { 0, 1, 0 } }, cell_size = 4 }
  local vertices = { 0, 0, 0, 3, 0, 2, 0, 3, 2, 0, 0, 2, 3, 0, 0, 0, 3, 1 }
  world:add_mesh { name = "ramps", vertices = vertices, triangles = { 1, 2, 3, 4, 5, 6 }, layer = "ground" }
  world:add_agent { name = "worker", position = { 6, 6, 1 } }
  local fields = { columns = 8, rows = 8, size = { 1, 1, 1 }, max_slope = 30, max_step = 0.6, max_rise = 1.5 }
  fields.agents = "default"
  stage:record("map", world:placement_map(fields))
end

local function fogs(stage, world)
  world:add_box { name = "floor", position = { 0, 0, -1 }, size = { 99, 99, 1 }, layer = "ground" }
  world:add_box { name = "pillar", position = { 4, 4 }, size = { 2, 2 } }
  world:add_circle { name = "smoke", position = { 4, 1 }, radius = 1, opacity = 0.5 }
  world.ambient = 0.5
  world:add_light { name = "lamp", position = { 1, 4, 1 }, range = 9 }
  local scout = world:add_agent { name = "scout", position = { 1, 1 }, eye_height = 1, team = "red" }
  local exact = world:fog { team = { "red", "blue" }, columns = 40, rows = 9, min_strength = 0.4, max_rise = 1 }
  local fields = { team = "red", columns = 40, rows = 9, method = "approximate" }
  fields.observers, fields.blocked_by, fields.max_rise = { "default", "scout" }, { "default", "hedge" }, 1
  local approximate = world:fog(fields)
  for _, range in ipairs { 3, 40 } do
    scout.vision = { range = range }
    exact:update()
    approximate:update()
    stage:record("fogs", exact:bytes(), approximate:bytes(), exact.team)
    approximate:load(exact:bytes())
    stage:record("loaded fog", approximate:at { 2, 2 }, approximate.observers, approximate.blocked_by)
  end
end

-- An update goes on without its recording, so the page's contents stay out of the transcript.
local function recordings(stage, world)
  world.ambient = 0.5
  world:add_light { name = "lamp", range = 9, blocked_by = "wall" }
  world:add_terrain { position = { 0, 0, -5 }, heights = { { 0, 1 }, { 1, 0 } } }
  local tiles = world:add_tiles { position = { 3, 0 }, cells = { "#." } }
  local wall = world:add_wall { name = "screen", points = { 2, -3, 2, 3 } }
  local function rule()
    return 0.5
  end
  local vision = perception.vision { range = 20, rule = rule }
  local guard = world:add_agent { name = "guard", vision = vision, hearing = { around = "default" }, awareness = {} }
  local thief = world:add_agent { name = "thief", position = { 6, -1 } }
  guard.ignore = tiles
  local both = { world:record { seconds = 2 }, world:record { watch = thief } }
  for step = 1, 5 do
    world:noise { source = thief, range = 20 }
    both[1]:log "a step"
    tiles:set(2, 1, step % 2 == 0)
    if step == 3 then
      wall:remove()
    end
    world:update(1)
    stage:record("recorded", guard:sees(thief), guard:memories())
  end
  both[2]:stop()
  stage:record("pages", both[1]:html():sub(-20), both[2]:html():sub(-20))
end

return function(stage)
  for _, play in ipairs { crowd, slivers, stacked_grounds, building_sites, fogs, recordings } do
    stage:record "update"
    play(stage, perception.world { axes = "z-up" })
  end
end
