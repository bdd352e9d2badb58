-- Exact fog settles most cells by drawing shadows. These scenes are large enough for that, and full of grazing lines.
local Random = require "spec.support.random"
local fog_check = require "spec.support.fog_check"
local perception = require "perception"

local function random_tiles(random)
  local rows = {}
  for row = 1, 14 do
    rows[row] = ("."):rep(14):gsub(".", function()
      return random:chance(0.12) and "#" or "."
    end)
  end
  return rows
end

-- Each gives the kind of obstacle and its fields. `unit` is the size of a cell.
local SHAPES = {
  function(random, unit)
    local points = { 0, 0 }
    for index = 3, random:pick { 4, 4, 8 } do
      points[index] = random:whole(-8, 8) * unit / 2
    end
    return "wall", { points = points, blocks_from = random:maybe(0.2, "left"), heading = random:maybe(0.2, 30) }
  end,
  function(random, unit)
    local size = { random:whole(1, 4) * unit, random:whole(1, 3) * unit, random:pick { 0, 0, 1, 3 } * unit }
    return "box", { size = size, heading = random:pick { 0, 0, 90, 45, 17 } }
  end,
  function(random, unit)
    return random:pick { "circle", "circle", "sphere" }, { radius = random:pick { 0.5, 1, 2.5 } * unit }
  end,
  function(_, unit)
    return "polygon", { points = { 0, 0, 4 * unit, 0, 4 * unit, 4 * unit, 3 * unit, unit } }
  end,
  function(random, unit)
    return "tiles", { cells = random_tiles(random), cell_size = random:pick { 1, 1, 2, 0.7 } * unit }
  end,
  function(_, unit)
    return "mesh", { vertices = { 0, 0, -unit, 4 * unit, unit, -unit, unit, unit, 3 * unit }, triangles = { 1, 2, 3 } }
  end,
}

describe("exact fog among many obstacles", function()
  for _, case in ipairs {
    { name = "on whole numbers", unit = 1, offset = 0 },
    { name = "where sums round", unit = 1.2, offset = 0.1 },
    { name = "far from the origin", unit = 0.1, offset = 3e6 },
    { name = "at a tiny scale", unit = 1e-6, offset = 0 },
  } do
    it("equals can_see " .. case.name, function()
      local visible, unseen, unit = 0, 0, case.unit
      for seed = 1, tonumber(os.getenv "FOG_SEEDS") or 8 do
        local random, world, solids = Random.new(seed), perception.world { axes = "z-up" }, {}
        local columns, rows = random:pick { 30, 70 }, 20
        local function place()
          local x, y = random:whole(-4, 2 * columns + 4) / 2, random:whole(-4, 2 * rows + 4) / 2
          return { case.offset + x * unit, case.offset + y * unit, random:pick { 0, 0, 0, -1, 1 } * unit }
        end
        for index = 1, 14 do
          local kind, fields = SHAPES[index % 2 == 0 and random:whole(1, #SHAPES) or 1](random, unit)
          fields.position, fields.layer = place(), random:pick { "stone", "stone", "stone", "ground" }
          if kind ~= "box" and kind ~= "sphere" and kind ~= "mesh" then
            fields.height = random:pick { 0, 0, 1, 3 } * unit
          end
          local obstacle = world["add_" .. kind](world, fields)
          solids[#solids + 1] = kind ~= "wall" and kind ~= "mesh" and obstacle or nil
        end
        local scouts = {}
        for index = 1, random:pick { 1, 1, 3 } do
          local vision = { range = random:pick { 10, 25, math.huge } * unit, fov = random:pick { 360, 360, 90 } }
          scouts[index] = world:add_agent { position = place(), heading = random:pick { 0, 135 }, vision = vision }
          scouts[index].eye_height, scouts[index].ignore = random:pick { 0, 1 } * unit, random:maybe(0.3, solids[1])
        end
        local fields = { position = { case.offset, case.offset }, columns = columns, rows = rows, cell_size = unit }
        fields.height, fields.max_rise = random:pick { 0, 1 } * unit, random:maybe(0.3, unit)
        local more_visible, more_unseen = fog_check.run(world, "z-up", world:fog(fields), scouts, solids)
        visible, unseen = visible + more_visible, unseen + more_unseen
      end
      assert.is_true(math.min(visible, unseen) > 500)
    end)
  end

  it("shows walls across the borders of chunks", function()
    local world, rows = perception.world(), {}
    for row = 1, 34 do
      rows[row] = row > 32 and ("#"):rep(34) or ("."):rep(32) .. "##"
    end
    world:add_tiles { cells = rows }
    world:add_agent { position = { 31.5, 31.5 }, vision = { range = 0.1 } }
    for _ = 1, 2 do -- the second time, the tiles are not the only obstacle
      local picture = fog_check.picture(world:fog { columns = 34, rows = 34 })
      assert.same({ "..V.", ".VV.", "VVV.", "...." }, {
        picture[31]:sub(31),
        picture[32]:sub(31),
        picture[33]:sub(31),
        picture[34]:sub(31),
      })
      world:add_circle { radius = 1 }
    end
  end)
end)
