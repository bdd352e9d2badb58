local awareness_fixture = require "spec.support.awareness_fixture"
local expect = require "spec.support.expect"
local perception = require "perception"

-- What the listener is told of one noise, or nil.
local function heard(world, listener, noise)
  local told
  local stop = listener:on("hear", function(_, event)
    told = { distance = event.distance, level = event.level, range = event.range, data = event.data }
    told.position, told.source = event.position, event.source
  end)
  world:noise(noise)
  assert.is_nil(told)
  world:update(0)
  stop()
  return told
end

describe("a noise", function()
  it("is heard once, at the next update, with its fields and the distance to the eye", function()
    local world, guard, thief = awareness_fixture.new()
    guard.eye_height = 3
    local told = heard(world, guard, { position = { -4, 0 }, range = 5, source = thief, data = { kind = "step" } })
    assert.same({ 5, 0.5, 5, "step" }, { told.distance, told.level, told.range, told.data.kind })
    assert.equal(thief, told.source)
    expect.vector({ -4, 0 }, told.position)
    world:update(0)
    assert.equal(0.5, guard:memory(thief).level)
    assert.is_nil(heard(world, guard, { position = { -4, 0 }, range = 4.99 }))
  end)

  it("is not heard by its source, the deaf or the disabled", function()
    local world, guard, thief = awareness_fixture.new()
    assert.is_nil(heard(world, guard, { position = guard, range = 9, source = guard }))
    assert.is_nil(heard(world, thief, { position = guard, range = 9 }))
    guard.enabled = false
    assert.is_nil(heard(world, guard, { position = guard, range = 9 }))
  end)

  it("is heard without vision or awareness, whatever the budget", function()
    local world, count = perception.world(), 0
    world:add_agent({ hearing = {} }):on("hear", function()
      count = count + 1
    end)
    world:noise { position = { 1, 0 }, range = 2 }
    world:update(0, 0)
    assert.equal(1, count)
  end)

  it("is muffled by each stretch of a listed layer, but not by the bodies at its ends", function()
    local world, guard, thief = awareness_fixture.new()
    guard.hearing = { sensitivity = 2, muffle = { wall = 0.5 } }
    guard.body = world:add_circle { radius = 0.4, layer = "wall" }
    thief.body = world:add_circle { radius = 0.4, layer = "wall" }
    world:add_tiles { position = { 1, -0.5 }, cell_size = 0.75, cells = { "##.#" }, layer = "wall" }
    world:add_wall { points = { 0.7, -1, 0.7, 1 }, layer = "curtain" }
    assert.is_table(heard(world, guard, { position = thief, source = thief, range = 10 }))
    assert.is_nil(heard(world, guard, { position = thief, source = thief, range = 9.9 }))
  end)

  it("with no source makes a memory of its own", function()
    local world, guard, thief, changes = awareness_fixture.new()
    thief:remove()
    world:noise { position = { 1, 2 }, range = 9, level = 0.2 }
    world:noise { position = { 3, 4 }, range = 9, level = 0.4 }
    world:update(5)
    local memories = guard:memories()
    assert.same({ 2, 0.4, 0.2 }, { #memories, memories[1].level, memories[2].level })
    assert.is_nil(memories[1].target)
    expect.vector({ 3, 4 }, memories[1].position)
    assert.equal("unaware>suspicious", changes())
  end)

  it("refuses nonsense, naming the field", function()
    local world = perception.world()
    for field, value in pairs { range = -1, level = 0 / 0, source = "thief", position = 3, rnage = 1 } do
      local noise = { position = { 0, 0 }, range = 1 }
      noise[field] = value
      expect.error_with({ "noise", field }, function()
        world:noise(noise)
      end)
    end
  end)
end)

describe("a stretch that muffles", function()
  local function wall(x, from, to, layer)
    return { "add_wall", { points = { x, from, x, to }, layer = layer } }
  end

  local function box(from, to, height)
    return { "add_box", { position = { (from + to) / 2, 0 }, size = { to - from, 2, height or 0 } } }
  end

  local circle = { "add_circle", { position = { 5, 0 }, radius = 1 } }
  local tiles = { "add_tiles", { position = { 2, -0.5 }, cells = { "#.#" } } }

  -- The name, how many stretches there are, the obstacles, and how high the ear is.
  for _, case in ipairs {
    { "two walls that meet on the line", 1, { wall(5, -5, 0), wall(5, 0, 5) } },
    { "two walls apart", 2, { wall(5, -5, 5), wall(5.001, -5, 5) } },
    { "walls of two layers that meet", 2, { wall(5, -5, 0), wall(5, 0, 5, "door") } },
    { "boxes that touch but for rounding", 1, { box(1.2, 2 * 1.2), box(2 * 1.2, 3 * 1.2), box(3.6, 4.8) } },
    { "a box that overlaps a circle", 1, { box(2, 4.5), circle } },
    { "walls inside a box", 1, { wall(3, -5, 5), wall(4, -5, 5), box(2, 6) } },
    { "walls inside the boxes that hold each end", 2, { box(-1, 3), wall(2, -5, 5), box(6, 10), wall(8, -5, 5) } },
    { "a box that fills a gap in tiles", 1, { tiles, box(3, 4) } },
    { "another layer between two boxes", 2, { box(2, 4), wall(4, -5, 5, "door"), box(4, 6) } },
    { "a wall that the line meets after leaving a box by its top", 2, { box(1, 8, 4), wall(5, -5, 5) }, 9 },
  } do
    it(("counts %d for %s, either way"):format(case[2], case[1]), function()
      local world, ends = perception.world(), { perception.vec(0, 0), perception.vec(9, 0, case[4] or 0) }
      for _, obstacle in ipairs(case[3]) do
        world[obstacle[1]](world, obstacle[2])
      end
      local needed = ends[2]:length() * 2 ^ case[2]
      for from = 1, 2 do
        local ear = world:add_agent { position = ends[3 - from], hearing = { muffle = { default = 0.5, door = 0.5 } } }
        assert.is_table(heard(world, ear, { position = ends[from], range = needed * 1.01 }))
        assert.is_nil(heard(world, ear, { position = ends[from], range = needed * 0.99 }))
      end
    end)
  end
end)
