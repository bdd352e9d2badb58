-- Builds a crowd's level: one obstacle in each square of a lattice. Each stays inside its square, so that no answer
-- depends on how obstacles that touch are joined.
local level = { SOLID_LAYERS = { "default", "stone", "wood", "metal" } }

local function add_wall(world, random, fields, size)
  fields.points = { -size, random:real(-size, size), size, random:real(-size, size) }
  fields.heading = random:pick { 0, 90 }
  world:add_wall(fields)
end

local function add_box(world, random, fields, size)
  fields.size = { random:real(size / 3, size), random:real(size / 3, size), fields.height or 0 }
  fields.heading, fields.height = random:maybe(0.3, random:real(0, 90)), nil
  world:add_box(fields)
end

local function add_circle(world, random, fields, size)
  fields.radius = random:real(size / 3, size)
  world:add_circle(fields)
end

-- A plain level has only opaque walls with no top. A varied one has three shapes, low cover, and see-through cover.
function level.build(world, random, scene)
  local pitch = scene.side / scene.squares
  for row = 1, scene.squares do
    for column = 1, scene.squares do
      local x, y = column - random:real(0.4, 0.6), row - random:real(0.4, 0.6)
      local fields = { name = ("obstacle %d %d"):format(column, row), position = { x * pitch, y * pitch } }
      local add = add_wall
      if scene.varied then
        add = random:pick { add_wall, add_wall, add_box, add_circle }
        fields.height = random:maybe(0.5, random:real(0.6, 2.5))
        fields.opacity = random:maybe(0.3, random:real(0.1, 0.8))
        fields.layer = fields.opacity and "foliage" or random:pick(level.SOLID_LAYERS)
      end
      add(world, random, fields, pitch * (scene.obstacle_size or 0.35))
    end
  end
end

return level
