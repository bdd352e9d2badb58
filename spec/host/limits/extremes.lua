-- The least and the most that a call allows.
local perception = require "perception"

local function hills(column, row)
  return (column * 7 + row * 3) % 5 - 5
end

local function town()
  local world = perception.world { axes = "z-up" }
  for index = 1, 200 do
    local position = { index * 37 % 200 - 99.5, index * 91 % 197 - 99.5 }
    world:add_wall { points = { 0, 0, 5, 1 }, position = position }
    world:add_circle { radius = 0.4, position = position }
  end
  return world
end

local function look_around(world, position, range)
  local agent = world:add_agent { position = position, vision = { range = range }, team = "lookout" }
  assert(agent:view():area() > 0 and agent:view({ method = "rays" }):area() > 0 and #agent:scan() == 256)
  return agent
end

return function(case)
  case("tiny cells", function()
    local world, rows = perception.world { axes = "z-up" }, {}
    for row = 1, 300 do
      rows[row] = (row % 2 == 0 and ".." or "#."):rep(150)
    end
    world:add_tiles { cells = rows, cell_size = 1e-9 }
    world:add_terrain { heights = hills, columns = 300, rows = 300, cell_size = 1e-9 }
    world:add_tiles { cells = rows, cell_size = 1e-9, position = { 1e12, 1e12 } }
    world:add_terrain { heights = hills, columns = 300, rows = 300, cell_size = 1e-9, position = { -1e12, 1e12 } }
    assert(not world:line_of_sight({ -1, 5e-10 }, { 1, 5e-10 }))
    for _, range in ipairs { 1e-6, 1, 1e12 } do
      look_around(world, { -1e-8, -1e-8 }, range)
      world:raycast({ -range, -range }, { 1, 1 })
      world:line_of_sight({ range, -range }, { -range, range })
      world:can_place { position = { 0, 0 }, radius = range }
    end
    world:fog({ team = "lookout", position = { 0, 0 }, cell_size = 1e-9, columns = 200, rows = 200 }):update()
  end)

  case("tiny walls, far apart", function()
    local world = perception.world()
    for index = 1, 5000 do
      world:add_wall { points = { 0, 0, 0, 1e-9 }, position = { index * 1e-9, index % 100 == 0 and index * 1e8 or 0 } }
    end
    assert(not world:line_of_sight({ -1, 5e-10 }, { 1, 5e-10 }))
    look_around(world, { 0, -1e-8 }, 1e12)
  end)

  case("huge and tiny ranges", function()
    for _, range in ipairs { 0, 1e-300, 1e-9, 1e12, 1e300, math.huge } do
      local world, vision, heard = town(), perception.vision { range = range }, 0
      for index = 1, 300 do
        local far = index % 10 == 0 and 1e9 or 1
        world:add_agent {
          position = { index * far, -index * far },
          vision = vision,
          hearing = { sensitivity = range > 1e12 and 1e100 or 1 },
        }
      end
      world:on("hear", function()
        heard = heard + 1
      end)
      world:noise { position = { 0, 0 }, range = range }
      world:update(1)
      assert(heard == (range > 1 and 300 or 0) and #world:agents_within({ 0, 0 }, range) == heard)
      world:fog({ position = { -1e11, -1e11 }, cell_size = 1e10, columns = 20, rows = 20 }):update()
    end
  end)

  case("huge and tiny times", function()
    for _, time in ipairs { 0, 1e-300, 1e-9, 1e12 } do
      local world = perception.world()
      local awareness = { fill_time = time, hold_time = time, drain_time = time, forget_time = time }
      local guard = world:add_agent { vision = { range = 10, interval = time }, awareness = awareness }
      local thief = world:add_agent {}
      for _, dt in ipairs { 1e12, 0, 1e-300, 1e12, 1 / 60 } do
        for round = 1, 1000 do
          thief.position = { round % 3 * 8, 0 }
          world:update(dt, round % 2 == 0 and 1 or nil)
        end
      end
      thief.position = { 1, 0 }
      world:update(1e12)
      assert(guard:sees(thief))
    end
  end)

  case("the most rays, and the finest tolerance", function()
    local agent = look_around(town(), { 0, 0 }, 150)
    assert(#agent:scan { rays = 1000000 } == 1000000)
    local fan = agent:view { method = "rays", resolution = 2700, edge_iterations = 0 }
    local bisected = agent:view { method = "rays", resolution = 30, edge_iterations = 64, edge_threshold = 0 }
    local exact = agent:view { tolerance = 150.1e-10 }
    assert(math.abs(fan:area() / exact:area() - 1) < 0.01 and math.abs(bisected:area() / exact:area() - 1) < 0.01)
  end)

  case("a fine view of huge circles", function()
    local world = perception.world()
    for index = 1, 100 do
      world:add_circle { radius = 1e6, position = perception.direction(index * 3.6) * (1e6 + 1) }
    end
    local view = world:view { origin = { 0, 0 }, heading = 0, range = 2, tolerance = 3e-10 }
    assert(math.abs(view:area() - math.pi) < 0.01)
  end)

  case("the most zones and sight points", function()
    local world, zones, points = town(), {}, {}
    for index = 1, 64 do
      zones[index] = { name = "zone " .. index, range = 200 - 3 * index, fov = 5 * index }
    end
    for index = 1, 1024 do
      points[index] = perception.direction(index)
    end
    local vision = perception.vision { range = 200, fov = 1, peripheral_range = 5, zones = zones }
    for index = 1, 20 do
      world:add_agent { position = { index, 0 }, vision = vision, sight_points = points }
    end
    world:update(1)
    local agent = world:agents()[1]
    assert(#agent:visible_targets() > 0 and agent:view({ tolerance = 3e-8 }):area() > 0)
    assert(agent:view({ method = "rays", resolution = 100 }):area() > 0 and #agent:scan { rays = 100000 } == 100000)
  end)

  case("a wall and a polygon of the most points", function()
    local points = {}
    for index = 1, 1000000 do
      local angle, radius = index * 2e-6 * math.pi, 100 + index % 2
      points[2 * index - 1], points[2 * index] = radius * math.cos(angle), radius * math.sin(angle)
    end
    local world = perception.world()
    world:add_wall { points = points, closed = true }
    world:add_polygon { points = points, position = { 300, 0 } }
    assert(not look_around(world, { 0, 0 }, 1000):can_see { 0, 150 })
    look_around(world, { 150, 0 }, 1000)
    assert(not world:can_place { position = { 200, 0 }, radius = 10 })
  end, { seconds = 180 })

  case("the largest fog", function()
    local world = town()
    look_around(world, { 0, 0 }, 10)
    for _, size in ipairs { { 8366, 8366 }, { 1000000, 70 } } do
      local fog =
        world:fog { team = "lookout", position = { 0, 0 }, cell_size = 0.1, columns = size[1], rows = size[2] }
      fog:update()
      assert(fog:get(1, 1) == "visible" and fog:get(size[1], size[2]) == "hidden")
    end
  end, { seconds = 60 })

  case("the largest approximate fog, saved and loaded", function()
    local world = perception.world()
    world:add_agent { position = { 8000, 8000 }, vision = { range = 300 } }
    local fog = world:fog { method = "approximate", columns = 8366, rows = 8366 }
    fog:load(("\128"):rep(8366 * 8366))
    fog:update()
    assert(fog:at { 8200, 8200 } == "visible" and fog:at { 0, 0 } == "explored" and fog:at { 1e12, 0 } == "hidden")
    assert(fog:bytes():byte(-1) == 128)
  end, { seconds = 60 })

  case("fog with the most extreme storeys and strengths", function()
    local world = perception.world { axes = "z-up" }
    world:add_box { layer = "ground", position = { 0, 0, 5e11 }, size = { 99, 99, 1 } }
    world:add_agent { position = { 2, 2, 1 }, vision = { range = 9 } }
    local function state_with(fields)
      fields.columns, fields.rows = 4, 4
      local fog = world:fog(fields)
      fog:update()
      return fog:at { 3, 3 }
    end
    for _, method in ipairs { "exact", "approximate" } do
      assert(state_with { method = method, max_rise = 0 } == "visible")
      assert(state_with { method = method, max_rise = 1e12 } == "hidden")
    end
    assert(state_with { max_rise = 0, min_strength = 1e-300 } == "visible")
    assert(state_with { max_rise = 0, min_strength = 1e12 } == "hidden")
  end)

  case("the largest placement map", function()
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = hills, columns = 300, rows = 300, cell_size = 30 }
    local bytes = world:placement_map { columns = 8366, rows = 8366, size = { 2, 2, 1 } }
    assert(#bytes == 8366 * 8366 and bytes:byte(1) == 1 and bytes:byte(-1) == 0)
  end, { seconds = 60 })

  case("approximate fog that is long and thin, or out of scale", function()
    local world = perception.world { axes = "z-up" }
    local scout = world:add_agent { vision = { range = math.huge } }
    for _, size in ipairs { { 1000000, 3, 1 }, { 3, 1000000, 1e-9 }, { 500, 500, 1e9 } } do
      for _, height in ipairs { 0, 1e12 } do
        scout.eye_height = height
        local fog = world:fog { method = "approximate", columns = size[1], rows = size[2], cell_size = size[3] }
        fog:update()
        assert(fog:get(1, 1) == "visible" and fog:get(size[1], size[2]) == "visible")
      end
    end
  end)

  case("huge and tiny buildings", function()
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = hills, columns = 300, rows = 300, position = { -150, -150 } }
    world:add_sphere { radius = 20, layer = "ground" }
    for _, size in ipairs { 1e-9, 60, 1e12 } do
      for _, method in ipairs { "exact", "probes" } do
        for _, margin in ipairs { 0, size } do
          local site = { position = { 0.3, 0.4 }, heading = 30, method = method, margin = margin, radius = size / 2 }
          local is_round_allowed = world:can_place(site)
          site.radius, site.size = nil, { size, 1e-9 }
          assert(is_round_allowed == (size < 1e12) and world:can_place(site) == is_round_allowed)
        end
      end
    end
  end)
end
