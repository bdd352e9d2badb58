local Random = require "spec.support.random"
local perception = require "perception"

local vec = perception.vec
local AROUND = { around = "default" }

local function world_with(walls)
  local world = perception.world { axes = "z-up" }
  for _, wall in ipairs(walls) do
    world:add_wall { points = { wall[1], wall[2], wall[3], wall[4] }, layer = wall.layer, height = wall.height }
  end
  return world
end

local function listen(world, hearing, from, to, range)
  local listener = world:add_agent { position = to, hearing = hearing }
  local report = listener:explain_noise { position = from, range = range or math.huge }
  listener:remove()
  return report
end

describe("a sound with 'around'", function()
  it("comes through an open doorway, and through a shut door only weakened", function()
    local world, told = world_with { { 0, -50, 0, 4 }, { 0, 6, 0, 50 } }, nil
    local door = world:add_wall { position = { 0, 6 }, points = { 0, 0, 2, 0 }, layer = "door" }
    local hearing = { around = { "default", "door" }, muffle = { door = 0.5 }, far_gain = 0 }
    local guard = world:add_agent { position = { 3, 0 }, hearing = hearing, awareness = {} }
    guard:on("hear", function(_, noise)
      told = noise
    end)
    world:noise { position = { -3, 0 }, range = 40 }
    world:update(0)
    assert.same({ 6, 10, 0.75 }, { told.distance, told.path_length, told.strength })
    assert.equal(vec(0, 4), told.heard_from)
    assert.equal(0.375, guard:memories()[1].level)
    assert.equal(vec(-3, 0), guard:memories()[1].position)
    door.heading = -90
    world:noise { position = { -3, 0 }, range = 40 }
    world:update(0)
    assert.same({ 10, 0.5 }, { told.path_length, told.strength })
  end)

  it("keeps a long clear way beside a short muffled one, since what follows decides", function()
    local world = world_with { { 1, -3, 1, 3, layer = "door" }, { 2, 0, 2, -99 }, { 2, 0, 30, 0 } }
    local hearing = { around = { "default", "door" }, muffle = { door = 0.5 } }
    assert.equal(3, #listen(world, hearing, { 0, -1 }, { 2.5, 0.1 }).path)
    local far = listen(world, hearing, { 0, -1 }, { 29, -1 })
    assert.same({ vec(0, -1), vec(1, 3), vec(30, 0), vec(29, -1) }, far.path)
  end)

  it("takes a one-way wall for an ordinary one", function()
    local world = perception.world()
    world:add_wall { points = { 0, -4, 0, 9 }, blocks_from = "left" }
    assert.equal(10, listen(world, AROUND, { -3, 0 }, { 3, 0 }).path_length)
    assert.equal(10, listen(world, AROUND, { 3, 0 }, { -3, 0 }).path_length)
  end)

  it("takes the fewest bends along a row of corners", function()
    local world = world_with { { 0, 0, 1, 0 }, { 1, 0, 2, 0 }, { 3, 0, 5, 0 }, { 0, 0, 0, -9 }, { 5, 0, 5, -9 } }
    assert.same({ vec(-1, -1), vec(0, 0), vec(5, 0), vec(6, -1) }, listen(world, AROUND, { -1, -1 }, { 6, -1 }).path)
  end)

  it("passes over what is below the ear, and rises to the first corner", function()
    local world = world_with { { 0, -3, 0, 9, height = 5 }, { 2, -9, 2, 9, height = 1 } }
    local report = listen(world, AROUND, { -4, 0, 0 }, { 4, 0, 2 })
    assert.same({ vec(-4, 0, 0), vec(0, -3, 2), vec(4, 0, 2) }, report.path)
    assert.near(math.sqrt(29) + 5, report.path_length, 1e-12)
  end)

  it("gives listeners at many heights what each would hear alone", function()
    local bent = 0
    for seed = 1, 12 do
      local random, world, listeners, told = Random.new(seed), perception.world(), {}, {}
      local hearing = perception.hearing { around = "default", muffle = { default = seed % 2 * 0.6 }, far_gain = 0 }
      local function place(low, high)
        return { random:real(-9, 9), random:real(-9, 9), random:real(low, high) }
      end
      for i = 1, 12 do
        local base, height = i == 1 and 3 or -2, i == 2 and 4 or random:pick { 0, 9 }
        local points = { 0, 0, random:real(-7, 7), random:real(-7, 7) }
        world:add_wall { position = place(base, base), points = points, height = height }
      end
      if seed % 3 == 0 then
        world:add_sphere { position = place(4, 4), radius = 1.5 }
      end
      for i = 1, 40 do
        listeners[i] = world:add_agent { position = place(-1, 6), hearing = hearing }
      end
      world:on("hear", function(listener, noise)
        told[listener], bent = noise, bent + (noise.heard_from ~= noise.position and 1 or 0)
      end)
      local noise = { position = place(0, 1), range = 25 }
      world:noise(noise)
      world:update(0)
      for _, listener in ipairs(listeners) do
        local report, heard = listener:explain_noise(noise), told[listener] or { strength = 0 }
        assert.equal(report.strength, heard.strength)
        assert.equal(report.heard and report.path[#report.path - 1] or nil, heard.heard_from)
      end
    end
    assert.is_true(bent > 100)
  end)

  it("goes around a circle within 1% of the true way", function()
    local world = perception.world()
    world:add_circle { position = { 0, 0 }, radius = 1 }
    for _, away in ipairs { 1.0001, 1.003, 1.1, 5 } do
      for heading = 0, 20, 2.5 do
        local from = perception.direction(heading) * away
        local least = 2 * math.sqrt(away ^ 2 - 1) + math.pi - 2 * math.acos(1 / away)
        local report = listen(world, AROUND, from, -from)
        assert.is_true(report.heard and report.path_length >= least and report.path_length <= 1.01 * least)
      end
    end
  end)

  it("ignores the bodies at its ends, and goes around those of others", function()
    local world, agents = perception.world(), {}
    for i = 1, 3 do
      agents[i] =
        world:add_agent { position = { 4 * i, 0 }, hearing = AROUND, body = world:add_box { size = { 2, 2 } } }
    end
    assert.equal(4, agents[2]:explain_noise({ source = agents[1], range = 20 }).path_length)
    assert.near(2 + 2 * math.sqrt(10), agents[3]:explain_noise({ source = agents[1], range = 20 }).path_length, 1e-12)
  end)

  it("goes around see-through and one-way walls too, to a whole row of listeners", function()
    for _, wall in ipairs { { opacity = 0.5 }, { blocks_from = "left" }, { blocks_from = "right" } } do
      local world, lengths = world_with { { -50, 50, 50, 50 } }, {}
      wall.points = { 0, -50, 0, 3 }
      world:add_wall(wall)
      for x = 1, 16 do
        world:add_agent({ position = { x, 0 }, hearing = AROUND }):on("hear", function(_, noise)
          lengths[x] = noise.path_length
        end)
      end
      world:noise { position = { -4, 0 }, range = 30 }
      world:update(0)
      for x = 1, 16 do
        assert.near(5 + math.sqrt(9 + x * x), lengths[x], 1e-12)
      end
    end
  end)

  it("slips past a corner that its last leg runs through, if a step from the bend allows", function()
    local hearing = { around = "default", muffle = { glass = 0.5 } }
    for _, side in ipairs { -1, 1 } do
      local world = world_with { { 0, 0, 0, -50 }, { 2, -1, 2, -1 + side * 0.25, layer = "glass" } }
      world:add_wall { points = { 0, 0, -1, -50 } }
      assert.near(5 + math.sqrt(20), listen(world, hearing, { -4, -3 }, { 4, -2 }, 12).path_length, 1e-12)
    end
  end)

  it("slips past a corner that its falling first leg runs through", function()
    local world = world_with { { -1, -5, 1, -8 } }
    world:add_box { position = { -4, -3 }, size = { 6, 2 } }
    local report = listen(world, AROUND, { -1, -6, 1 }, { -4, 6, 0 }, 20)
    assert.near(math.sqrt(5) + 2 + math.sqrt(73), report.path_length, 1e-12)
  end)

  it("is kept from a crack by min_gap, with the larger muffle", function()
    local world = world_with { { 0, -50, 0, 4 }, { 0, 4.1, 0, 50, layer = "door" } }
    local function hears(min_gap, muffle, from, to, range)
      local hearing = { around = { "default", "door" }, min_gap = min_gap, muffle = { door = muffle } }
      return listen(world, hearing, from, to, range).heard
    end
    for _, y in ipairs { 0, 4.05 } do
      local from, to, length = { -3, y }, { 3, y }, y == 0 and 10 or 6
      assert.is_true(hears(0.09, 0, from, to, length))
      assert.is_false(hears(0.1, 0, from, to, 90))
      assert.is_true(hears(0.1, 0.5, from, to, 2 * length))
      assert.is_false(hears(0.1, 0.5, from, to, 1.99 * length))
    end
  end)
end)

describe("a sealed room", function()
  local builders = {}

  function builders.walls(world, corners)
    for i, a in ipairs(corners) do
      local b = corners[i % #corners + 1]
      world:add_wall { position = a, points = { 0, 0, b.x - a.x, b.y - a.y } }
    end
  end

  function builders.boxes(world, corners)
    for i, a in ipairs(corners) do
      local side = corners[i % #corners + 1] - a
      local size = { side:length(), side:length() / 50 }
      world:add_box { position = a + side / 2, size = size, heading = perception.heading(side) }
    end
  end

  function builders.tiles_that_meet_at_corners(world, _, centre, size)
    local cells = { "..#..", ".#.#.", "#...#", ".#.#.", "..#.." }
    world:add_tiles { position = centre - vec(size, size) * 2.5, cell_size = size, cells = cells }
  end

  function builders.circles_that_touch(world, _, centre, size)
    for _, offset in ipairs { vec(1, 1), vec(-1, 1), vec(-1, -1), vec(1, -1) } do
      world:add_circle { position = centre + offset * (2 * size), radius = 2 * size }
    end
  end

  for name, build in pairs(builders) do
    it(("of %s leaks nothing, either way"):format(name:gsub("_", " ")), function()
      for seed = 1, 25 do
        local random, world, corners = Random.new(seed), perception.world(), {}
        local size, far = random:pick { 0.1, 1, 1.2, 64 }, random:pick { 0, 7.7, 1e6 }
        local centre = vec(far, -far)
        for i = 1, 7 do
          corners[i] = centre + perception.direction(i * 360 / 7 + random:real(-9, 9)) * size * random:real(1, 4)
        end
        build(world, corners, centre, size)
        local inside = centre + vec(random:real(-0.3, 0.3), random:real(-0.3, 0.3)) * size
        local outside = centre + perception.direction(45 * seed) * size * random:pick { 9, 1e9 }
        assert.equal("muffled", listen(world, AROUND, inside, outside).reason)
        assert.equal("muffled", listen(world, AROUND, outside, inside).reason)
        assert.is_true(listen(world, AROUND, outside, centre * 2 - outside).heard)
      end
    end)
  end
end)
