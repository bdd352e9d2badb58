-- Ground for specs about terrain, meshes, placement and fog.
local PairedWorld = require "spec.support.paired_world"
local perception = require "perception"
local space = require "spec.support.space"
local surfaces = require "spec.support.model.surfaces"

local ground_fixtures = {}

-- A z-up world and its terrain over [0, 20] x [0, 20], with the height that `height_at(x, y)` gives, or 0.
function ground_fixtures.field(height_at)
  local world = perception.world { axes = "z-up" }
  local function heights(column, row)
    return height_at and height_at(column - 1, row - 1) or 0
  end
  return world, world:add_terrain { heights = heights, columns = 21, rows = 21 }
end

-- Fields for add_mesh: the square [-half, half] x [-half, half] at z = 0.
function ground_fixtures.square(half, fields)
  fields.vertices = { -half, -half, 0, half, -half, 0, half, half, 0, -half, half, 0 }
  fields.triangles = { 1, 2, 3, 1, 3, 4 }
  return fields
end

-- A record of rough terrain, 12 cells a side and centred on the origin.
function ground_fixtures.hills(random)
  local size, heights = random:real(0.8, 1.2), {}
  for row = 1, 13 do
    heights[row] = {}
    for column = 1, 13 do
      heights[row][column] = random:real(0, 0.6) + (row + column) % 7 / 4
    end
  end
  local position = { -6 * size, -6 * size, random:real(-1, 1) }
  return { kind = "terrain", heights = heights, cell_size = size, position = position, heading = 0, layer = "ground" }
end

-- The same as a turned mesh of either winding, with a few triangles missing.
function ground_fixtures.holed_mesh(random)
  local hills = ground_fixtures.hills(random)
  local mesh = { kind = "mesh", vertices = {}, triangles = {}, layer = "ground" }
  mesh.position, mesh.heading = { random:real(-1, 1), random:real(-1, 1), 2 }, random:real(0, 360)
  local function everywhere()
    return true
  end
  surfaces.each_face(hills, everywhere, function(a, b, c)
    for _, corner in ipairs(random:chance(0.02) and {} or random:pick { { a, b, c }, { a, c, b } }) do
      table.insert(mesh.vertices, space.add(corner, hills.position))
      table.insert(mesh.triangles, #mesh.vertices)
    end
  end)
  return mesh
end

-- Fields for can_place.
function ground_fixtures.fields_of(paired, site)
  local fields = {}
  for field, value in pairs(site) do
    fields[field] = PairedWorld.convert(paired, field, value)
  end
  return fields
end

return ground_fixtures
