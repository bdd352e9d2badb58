-- Lines that pass just inside or just outside a triangle, where a shortcut in floats would go wrong.
local Random = require "spec.support.random"
local perception = require "perception"

local vec = perception.vec
local SPACING = 10

local function direction(random)
  return vec(random:real(-1, 1), random:real(-1, 1), random:real(-1, 1)):normalized()
end

-- Triangles in a row, too far apart for one line to meet two. Returns the world and their corners in it.
local function scatter(random, count, position)
  local world, vertices, indices, triangles = perception.world { axes = "z-up" }, {}, {}, {}
  for index = 1, count do
    local centre, ahead = vec(index * SPACING, 0, 0), direction(random)
    local aside = ahead:cross(direction(random)):normalized()
    triangles[index] = {}
    for corner, offset in ipairs { ahead, aside - ahead, -aside - ahead * random:real(0, 1) } do
      for _, coordinate in ipairs { "x", "y", "z" } do
        table.insert(vertices, (centre + offset)[coordinate])
      end
      table.insert(indices, #indices + 1)
      triangles[index][corner] = position + centre + offset
    end
  end
  world:add_mesh { vertices = vertices, triangles = indices, position = position }
  return world, triangles
end

describe("a line that grazes a mesh", function()
  for _, case in ipairs { { 1, 0 }, { 8, 0 }, { 9, 0 }, { 65, 1e5 }, { 523, 0 } } do
    it(("is blocked just when it touches one of %d triangles"):format(case[1]), function()
      local random = Random.new(case[1])
      local world, triangles = scatter(random, case[1], vec(case[2], -case[2], case[2]))
      local finest = case[2] > 0 and -5 or -7
      for _ = 1, 1000 do
        local corners, first = random:pick(triangles), random:whole(0, 2)
        local a, b, c = corners[first + 1], corners[(first + 1) % 3 + 1], corners[(first + 2) % 3 + 1]
        local normal = (b - a):cross(c - a):normalized()
        local way = normal + direction(random) * 0.9
        local hair = random:pick { -1, 1 } * 10 ^ random:real(finest, -1)

        local by_edge = a:lerp(b, random:pick { 0, random:real(0, 1) }):lerp((a + b + c) / 3, hair)
        assert.equal(hair < 0, (world:line_of_sight(by_edge + way, by_edge - way)))
        assert.equal(hair < 0, world:raycast(by_edge + way, -way, 2 * way:length()) == nil)
        local inside = a:lerp(b, 0.5):lerp(c, random:real(0.1, 0.9))
        assert.equal(hair < 0, (world:line_of_sight(inside + way, inside - way * hair)))
      end
    end)
  end
end)
