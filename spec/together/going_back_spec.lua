-- Restores and loads, in a world that has fogs, a group, a light that follows, `ignore` and bodies all at once.
local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

-- Along one row of cells in the dark: a driver in a cab with a headlight, a thief with a body, and then a wall.
local function build()
  local world = perception.world { axes = "z-up", ambient = 0 }
  local level = { world = world, cab = world:add_box { position = { 0.5, 0.5 }, size = { 0.8, 0.8 } } }
  level.wall = world:add_tiles { cells = { "......#..." } }
  level.driver = world:add_agent {
    name = "driver",
    team = "red",
    position = { 0.5, 0.5 },
    ignore = level.cab,
    vision = { range = 20, min_strength = 0.2 },
    awareness = { fill_time = 1 },
  }
  level.thief = world:add_agent { name = "thief", position = { 4.5, 0.5 }, body = world:add_circle { radius = 0.3 } }
  level.headlight = world:add_light { follows = level.driver, range = 8, fov = 40 }
  level.group = world:group { level.driver, level.thief }
  level.exact = world:fog { team = "red", columns = 10, rows = 1 }
  level.lit = world:fog { team = "red", columns = 10, rows = 1, min_strength = 0.7 }
  level.rough = world:fog { team = "red", columns = 10, rows = 1, method = "approximate", blocked_by = "rock" }
  level.wall.layer = "rock"
  level.events = event_log.listen(world, { "leave", "enter" })
  return level
end

local function picture_of(fog)
  fog:update()
  return (fog:bytes():gsub("%z", " "):gsub("\128", "."):gsub("\255", "#"))
end

local function expect_as_built(level)
  assert.equal(0.5, level.world:light_at(level.thief))
  assert.equal(0.5, level.driver:explain(level.thief).strength)
  assert.same({ level.thief, false }, level.group:nearest_targets())
  assert.matches("^#####[^#]+$", picture_of(level.exact))
  assert.matches("^###[^#]+$", picture_of(level.lit))
  assert.matches("^#######[^#]+$", picture_of(level.rough))
end

local CHANGES = {
  ["the driver is removed"] = function(level)
    level.driver:remove()
  end,
  ["the cab is replaced"] = function(level)
    level.cab:remove()
    level.cab = nil
    level.world:add_circle { position = { 0.5, 0.5 }, radius = 0.4 }
  end,
  ["the driver stops ignoring the cab"] = function(level)
    level.driver.ignore = nil
  end,
  ["the light is handed over"] = function(level)
    level.headlight.follows = level.thief
  end,
  ["the light is replaced"] = function(level)
    level.headlight:remove()
    level.headlight = nil
    level.world:add_light { follows = level.driver, range = 100 }
  end,
  ["the body is handed over"] = function(level)
    local body = level.thief.body
    level.thief.body = nil
    level.driver.body = body
  end,
  ["the group drives through a gap in the wall"] = function(level)
    level.wall:set(7, 1, false)
    level.group:set_poses { 8.5, 0.5, 0, 180, 1.5, 0.5, 0, 0 }
  end,
  ["day breaks, and the driver changes sides"] = function(level)
    level.world.ambient, level.driver.team = 1, "blue"
    level.group:set_poses { 2.5, 0.5, 0, 90, 4.5, 0.5, 0, 0 }
  end,
}

describe("a restore brings back sight, light, groups and what fogs show, after", function()
  for title, change in pairs(CHANGES) do
    it(title, function()
      local level = build()
      local world = level.world
      world:update(0.5)
      expect_as_built(level)
      local snapshot, checksum = world:snapshot(), world:checksum()
      change(level)
      for _ = 1, 2 do
        world:update(0.5)
        memory.collect()
      end
      local function pictures()
        return (picture_of(level.exact) .. picture_of(level.lit) .. picture_of(level.rough)):gsub("%.", " ")
      end
      local changed, later = pictures(), world:snapshot()
      assert.not_equal(checksum, world:checksum())

      world:restore(snapshot)
      level.events()
      expect_as_built(level)
      assert.equal(checksum, world:checksum())
      world:update(0.5)
      assert.same({}, level.events())
      assert.equal(0.5, level.driver:memory(level.thief).level)

      world:restore(later)
      assert.equal(changed, (pictures()))
    end)
  end
end)

describe("a fog", function()
  it("keeps what was explored after a snapshot, until its own bytes are loaded", function()
    local level = build()
    assert.equal("#######   ", picture_of(level.rough))
    local snapshot, bytes = level.world:snapshot(), level.rough:bytes()
    level.wall:set(7, 1, false)
    assert.equal("##########", picture_of(level.rough))
    level.world:restore(snapshot)
    assert.equal("#######...", picture_of(level.rough))
    level.rough:load(bytes)
    assert.equal("#######   ", picture_of(level.rough))
  end)
end)

describe("a load", function()
  it("into a level that is built again goes on as the first does", function()
    local first, second = build(), build()
    first.world:update(0.5)
    first.events()
    assert(second.world:load_knowledge(first.world:save_knowledge()))
    for _, level in ipairs { first, second } do
      expect_as_built(level)
      level.group:set_poses { 0.5, 0.5, 0, 0, 2.5, 0.5, 0, 0 }
      level.world:update(0.5)
      local seen = level.driver:memory(level.thief)
      assert.equal(0.25 + 0.375, seen.level)
      expect.vector({ -4, 0 }, seen.velocity)
      level.headlight.enabled = false
      level.world:update(0.5)
      assert.same({ "leave driver thief" }, level.events())
    end
  end)

  it("is undone by a restore, and made again by another", function()
    local first, second = build(), build()
    first.world:update(0.5)
    local before = second.world:snapshot()
    assert(second.world:load_knowledge(first.world:save_knowledge()))
    local after = second.world:snapshot()
    second.world:restore(before)
    assert.equal(build().world:checksum(), second.world:checksum())
    second.world:restore(after)
    assert.equal(first.world:checksum(), second.world:checksum())
    expect_as_built(second)
  end)
end)

describe("a placement map", function()
  it("follows terrain, a storey, a body and an agent back through a restore", function()
    local world = perception.world { axes = "z-up" }
    local terrain = world:add_terrain { heights = { { 0, 0, 0, 0, 0, 0 }, { 0, 0, 0, 0, 0, 0 } } }
    local bridge = world:add_box { position = { 0.5, 0.5, 1 }, size = { 1, 1, 0.2 }, layer = "ground" }
    local truck = world:add_agent { position = { 1.5, 0.5 }, body = world:add_circle { radius = 0.2 } }
    local function map()
      local site = { columns = 5, rows = 1, size = { 0.5, 0.5, 2 }, max_rise = 0.5, max_slope = 20, agents = "default" }
      return { world:placement_map(site):byte(1, -1) }
    end
    assert.same({ 2, 2, 0, 0, 0 }, map())
    local snapshot = world:snapshot()
    bridge:remove()
    truck.position = { 2.5, 0.5 }
    terrain:set(6, 1, 3)
    assert.same({ 0, 0, 2, 0, 3 }, map())
    world:restore(snapshot)
    assert.same({ 2, 2, 0, 0, 0 }, map())
  end)
end)
