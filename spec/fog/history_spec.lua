-- A fog keeps work from one update to the next. None of that may show.
local Random = require "spec.support.random"
local fog_check = require "spec.support.fog_check"
local perception = require "perception"

local SIDE = 80

local function new_level(random)
  local world = perception.world { axes = "z-up" }
  local level = { world = world, random = random, units = {}, buildings = {} }
  level.terrain = world:add_terrain {
    columns = SIDE + 1,
    rows = SIDE + 1,
    heights = function(column, row)
      return 2 * math.sin(column / 5) * math.cos(row / 7)
    end,
  }
  level.tiles = world:add_tiles { cells = { "#..#", "....", ".##." }, position = { 26, 26 }, cell_size = 3 }
  return level
end

local function place(level, lift)
  local x, y = level.random:real(0, SIDE), level.random:real(0, SIDE)
  return { x, y, (level.world:height_at(x, y) or 0) + lift }
end

local function new_vision(random)
  return { range = random:pick { 6, 15, 30 }, fov = random:pick { 360, 360, 100 }, ignore_height = random:chance(0.2) }
end

local function add_unit(level)
  local fields = { position = place(level, 0), eye_height = 2, vision = new_vision(level.random) }
  table.insert(level.units, level.world:add_agent(fields))
end

local function add_building(level)
  local random = level.random
  local fields = { position = place(level, -1), layer = random:pick { "ground", "building" } }
  if random:chance(0.3) then
    fields.vertices, fields.triangles = { 0, 0, 0, 9, 0, 5, 0, 9, 3 }, { 1, 2, 3 }
  else
    fields.size = { 5, 4, random:pick { 0, 3, 6 } }
  end
  table.insert(level.buildings, level.world[fields.size and "add_box" or "add_mesh"](level.world, fields))
end

local function take(random, list)
  return table.remove(list, random:whole(1, #list))
end

local CHANGES = {
  function(level, random)
    take(random, level.units):remove()
    level.world:update(0)
    collectgarbage()
    add_unit(level)
  end,
  function(level, random)
    for _, unit in ipairs(level.units) do
      unit.position = unit.position + perception.vec(random:real(-0.4, 0.4), random:real(-0.4, 0.4), 0)
    end
  end,
  function(level, random)
    random:pick(level.units).heading = random:real(0, 360)
    random:pick(level.units).eye_height = random:real(1, 5)
    random:pick(level.units).vision = new_vision(random)
  end,
  function(level, random)
    local unit = random:pick(level.units)
    unit.enabled = not unit.enabled
  end,
  -- Samples on the borders of chunks belong to more than one, and a long run of edits overflows the log.
  function(level, random)
    for edit = 1, random:pick { 1, 1, 1100 } do
      local column, row = random:pick { 33, 65, random:whole(1, SIDE) }, random:pick { 33, random:whole(1, SIDE) }
      level.terrain:set(edit > 1 and 1 or column, edit > 1 and 1 or row, random:real(-5, 12))
    end
  end,
  function(level, random)
    level.tiles:set(random:whole(1, 4), random:whole(1, 3), random:chance(0.5))
  end,
  function(level, random)
    take(random, level.buildings):remove()
    add_building(level)
  end,
  function(level, random)
    local building = random:pick(level.buildings)
    local field = random:pick { "position", "enabled", "layer", "opacity" }
    local values = { position = place(level, -1), enabled = not building.enabled, opacity = random:pick { 0.5, 1 } }
    values.layer = building.layer == "ground" and "building" or "ground"
    building[field] = values[field]
  end,
  function(level, random)
    level.terrain.position = { 0, 0, random:real(-1, 0) }
  end,
}

describe("a fog that is kept through moves, craters and new buildings", function()
  for _, method in ipairs { "exact", "approximate" } do
    it("shows the same cells as a new one, by the method " .. method, function()
      local random = Random.new(#method)
      local level = new_level(random)
      for _ = 1, 8 do
        add_unit(level)
        add_building(level)
      end
      local fields = { columns = SIDE, rows = SIDE, height = 0.5, method = method }
      local kept, last, changes = level.world:fog(fields), nil, 0
      for round = 1, 120 do
        random:pick(CHANGES)(level, random)
        local bytes = fog_check.visible(kept)
        assert(bytes == fog_check.visible(level.world:fog(fields)), "round " .. round)
        last, changes = bytes, changes + (bytes ~= last and 1 or 0)
      end
      assert.is_true(changes > 60)
    end)
  end

  it("is left as it was by an update that fails, and is right after the next", function()
    local fails = true
    local world = perception.world {
      raycast = function(origin)
        assert(not (fails and origin.x > 5), "the physics broke")
      end,
    }
    local first = world:add_agent { position = { 0.5, 0.5 }, vision = { range = 1 } }
    world:add_agent { position = { 6.5, 0.5 }, vision = { range = 1 } }
    local fog = world:fog { columns = 7, rows = 1 }
    assert.is_false(pcall(fog.update, fog))
    assert.equal(("\0"):rep(7), fog:bytes())
    fails, first.enabled = false, false
    assert.same({ ".....VV" }, fog_check.picture(fog))
  end)
end)
