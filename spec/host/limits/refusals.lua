-- Each limit in docs/guarantees.md. A case that asks for more `seconds` is left out of the quick form.
local perception = require "perception"

local function refuses(words, action, ...)
  local ok, message = pcall(action, ...)
  assert(not ok, "it was not refused")
  assert(message:find(words, 1, true), message)
end

local function copies(value, count)
  local list = {}
  for index = 1, count do
    list[index] = value
  end
  return list
end

-- Its length is over `least`, though it takes next to no memory: Lua finds a length by doubling an index.
local function hollow_list(least)
  local source, length = "return { 1, 1, 1, 1,", 4
  while length <= 2 * least do
    source, length = source .. ("[%d] = 1, [%d] = 1,"):format(length / 4 * 5, 2 * length), 2 * length
  end
  return (rawget(_G, "loadstring") or load)(source .. "}")()
end

local function never()
  error "it began to read the heights"
end

return function(case)
  local world = perception.world()

  case("coordinates and sizes", function()
    world:add_box { position = { 1e12, -1e12 }, size = { 1e12, 1e12 } }
    refuses("1e12", world.add_agent, world, { position = { 1.1e12, 0 } })
    refuses("1e12", world.add_wall, world, { points = { 0, 0, 0, -1.1e12 } })
    refuses("1e12", world.add_circle, world, { radius = 1.1e12 })
    refuses("1e12", world.line_of_sight, world, { 0, 0 }, { 0, 1e300 })
    refuses("1e12", world.view, world, { origin = { 0, 0 }, heading = 0, range = 1.1e12 })
    refuses("1e12", world.update, world, 1.1e12)
  end)

  case("agents", function()
    for _ = 1, 4000000 do
      world:add_agent {}
    end
    refuses("at most 4000000 agents", world.add_agent, world, {})
    world:update(1)
    world:agents()[1]:remove()
    world:update(1)
    world:add_agent {}
  end, { seconds = 120, megabytes = 6000 })

  case("slots of a group", function()
    local group, agent = world:group(4000000), world:add_agent {}
    group:set(4000000, agent)
    agent.heading = 90
    group:set_poses()
    assert(agent.heading == 0 and #group:nearest_targets() == 4000000)
    refuses("4000000", world.group, world, 4000001)
    refuses("4000000", world.group, world, hollow_list(4000000))
    refuses("4000000", world.save_knowledge, world, hollow_list(4000000))
    refuses("1e12", group.set_poses, world:group { agent }, { 1.1e12, 0, 0, 0 })
    refuses("1e12", world.height_at, world, 0, 1.1e12)
    refuses("100000", world.height_at, world, 0, 0, copies("ground", 100001))
  end)

  case("patches of a view", function()
    for ring = 1, 8 do
      world:add_box { position = { 1.5 ^ ring, 0, 1 }, size = { 0.1, 100, 0.01 } }
    end
    local options = { origin = { 0, 0 }, height = 2, range = 100, fov = 90, target_height = 0, resolution = 11000 }
    refuses("4000000", world.view, world, options)
  end)

  case("work of a view with a target_height, along one ray", function()
    local teeth = {}
    for index = 1, 100000 do
      teeth[2 * index - 1], teeth[2 * index] = index / 1000, index % 2 * 200 - 100
    end
    world:add_wall { points = teeth, height = 1e-4 }
    local options = { origin = { -1, 0 }, height = 5, range = 200, fov = 10, target_height = 0 }
    refuses("too long", world.view, world, options)
  end)

  case("work of a view with a target_height, over many rays", function()
    world:add_wall { points = { -9, -9, 9, -9, 9, 9, -9, 9 }, closed = true }
    local options = { origin = { 0, 0 }, range = 100, target_height = 0, resolution = 2700 }
    options.edge_iterations, options.edge_threshold = 64, 0
    refuses("too long", world.view, world, options)
  end, { seconds = 60 })

  case("work of a placement map", function()
    local function hills(column, row)
      return (column * 7 + row * 3) % 5
    end
    world:add_terrain { heights = hills, columns = 1000, rows = 1000 }
    local map = { position = { 300, 300 }, columns = 256, rows = 256, radius = 200, max_step = 3 }
    refuses("250000000", world.placement_map, world, map)
  end, { seconds = 180 })

  case("lights", function()
    world.ambient = 0
    for index = 1, 100000 do
      world:add_light { position = { index % 300, 0 }, range = math.huge, brightness = 1e-6 }
    end
    assert(math.abs(world:light_at { 5, 5 } - 0.1) < 1e-9)
    refuses("100000", world.add_light, world, { range = 1 })
  end)

  case("obstacles", function()
    for index = 1, 4000000 do
      world:add_sphere { position = { index % 2000 * 3, math.floor(index / 2000) * 3 }, radius = 1 }
    end
    refuses("at most 4000000 obstacles", world.add_sphere, world, { radius = 1 })
    assert(not world:line_of_sight({ -5, 3 }, { 5, 3 }))
  end, { seconds = 120, megabytes = 6000 })

  case("names of layers and states", function()
    local agent = world:add_agent {}
    for number = 4, 1000000 do -- after default, ground and unaware
      agent.layer = "layer " .. number
    end
    refuses("'layer' is a new name, and the limit is 1000000 layers", world.add_agent, world, { layer = "new" })
    refuses("1000000 layers", perception.vision, { range = 1, targets = "new" })
    refuses("1000000 layers and states", perception.awareness, { states = { new = 1 } })
    world:add_sphere { radius = 1, layer = agent.layer }
    assert(world:line_of_sight({ -5, 0 }, { 5, 0 }, { blocked_by = "new" }))
  end)

  case("names of teams", function()
    local agent = world:add_agent {}
    for number = 1, 1000000 do
      agent.team = number
    end
    refuses("'team' is a new name, and the limit is 1000000 teams", world.add_agent, world, { team = "new" })
    assert(world:add_agent { team = 7 } and not world:team_sees("new", agent))
    perception.world():add_agent { team = "new" }
  end)

  case("points", function()
    refuses("1000000", world.add_wall, world, { points = copies({ 0, 0 }, 1000001) })
    refuses("2000000", world.add_polygon, world, { points = copies(0, 2000002) })
    world:add_agent { sight_points = copies({ 0, 0 }, 1024) }
    refuses("1024", world.add_agent, world, { sight_points = copies({ 0, 0 }, 1025) })
  end)

  case("cells", function()
    refuses("70000000", world.add_terrain, world, { heights = never, columns = 8400, rows = 8400 })
    refuses("1000000", world.add_terrain, world, { heights = never, columns = 1000001, rows = 2 })
    refuses("70000000", world.add_terrain, world, { heights = copies(copies(0, 8400), 8400) })
    refuses("70000000", world.add_tiles, world, { cells = copies(("#"):rep(1000000), 1000000) })
    refuses("1000000", world.add_tiles, world, { cells = { ("#"):rep(1000001) } })
    refuses("1e-9", world.add_tiles, world, { cells = { "#" }, cell_size = 1e-10 })
    refuses("70000000", world.fog, world, { position = { 0, 0 }, cell_size = 1, columns = 1e6, rows = 1e6 })
    refuses("70000000", world.placement_map, world, { radius = 1, columns = 1e6, rows = 1e6 })
    refuses("1000000", world.placement_map, world, { radius = 1, columns = 1000001, rows = 1 })
    refuses("1e-9", world.fog, world, { columns = 1, rows = 1, cell_size = 1e-10, method = "approximate" })
    refuses("1000000", world.fog, world, { columns = 1, rows = 1, team = copies("red", 1000001) })
  end)

  case("triangles", function()
    refuses("30000000", world.add_mesh, world, { vertices = copies(0, 9), triangles = hollow_list(3e7) })
    refuses("90000000", world.add_mesh, world, { vertices = hollow_list(9e7), triangles = { 1, 2, 3 } })
  end)

  case("zones, states and filters", function()
    local states = {}
    for number = 1, 32 do
      states["state " .. number] = number / 32
    end
    refuses("31", perception.awareness, { states = states })
    refuses("64", perception.vision, { range = 1, zones = copies({ range = 1 }, 65) })
    refuses("100000", world.line_of_sight, world, { 0, 0 }, { 1, 1 }, { blocked_by = copies("wall", 100001) })
    refuses("100000", world.raycast, world, { 0, 0 }, { 1, 1 }, 1, { ignore = copies(1, 100001) })
    refuses("100000", world.fog, world, { columns = 1, rows = 1, observers = copies("unit", 100001) })
    refuses("1024", world.add_agent, world, { ignore = copies(world:add_circle { radius = 1 }, 1025) })
  end)

  case("rays", function()
    local agent = world:add_agent { vision = { range = 1 } }
    refuses("1000000", agent.scan, agent, { rays = 1000001 })
    refuses("1000000", agent.view, agent, { method = "rays", resolution = 3000 })
    refuses("1000000", agent.view, agent, { method = "rays", peripheral_rays = 1000001 })
    refuses("64", agent.view, agent, { method = "rays", edge_iterations = 65 })
    refuses("tolerance", agent.view, agent, { tolerance = 1e-11 })
  end)

  case("rules inside rules", function()
    local function rule(observer, target)
      observer:explain(target)
    end
    world:add_agent { vision = { range = 1, rule = rule } }
    world:add_agent {}
    refuses("32", world.update, world, 1)
  end)
end
