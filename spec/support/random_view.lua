-- Seeded viewpoints in a RandomScene, often on a corner or a surface.
local PairedWorld = require "spec.support.paired_world"
local space = require "spec.support.space"

local random_view = {}

local function corner_of(scene, obstacle)
  local random, corner = scene.random
  if obstacle.points then
    local index = 2 * random:whole(1, #obstacle.points / 2)
    corner = { obstacle.points[index - 1], obstacle.points[index], 0 }
  elseif obstacle.vertices then
    corner = random:pick(obstacle.vertices)
  elseif obstacle.heights then
    local column, row = random:whole(1, #obstacle.heights[1]), random:whole(1, #obstacle.heights)
    corner = { (column - 1) * obstacle.cell_size, (row - 1) * obstacle.cell_size, obstacle.heights[row][column] }
  elseif obstacle.size then
    corner = { obstacle.size[1] * random:whole(-1, 1) / 2, obstacle.size[2] / 2, 0 }
  elseif obstacle.cells then
    corner =
      space.scale({ random:whole(0, #obstacle.cells[1]), random:whole(0, #obstacle.cells), 0 }, obstacle.cell_size)
  else
    corner = { obstacle.radius, 0, 0 }
  end
  return space.add(obstacle.position, space.turn(scene.paired.axes, corner, obstacle.heading))
end

function random_view.eye(scene)
  local random, paired, place = scene.random, scene.paired, scene:place()
  if random:chance(0.25) then
    return corner_of(scene, random:pick(paired.obstacles))
  end
  local direction = paired:point(space.forward(paired.axes, scene:heading()))
  local hit = random:chance(0.25) and paired.world:raycast(paired:point(place), direction, scene.style.spread)
  return hit and space.from_world(paired.axes, hit.point) or place
end

-- Fields for world:scan, and the eye as a place.
function random_view.cone(scene)
  local random, eye = scene.random, random_view.eye(scene)
  local cone = PairedWorld.filter(scene:filter())
  cone.origin = scene.paired:point(eye)
  cone.heading = scene:heading() + random:pick { 0, 0, 45 }
  cone.range = scene:number(scene.style.size, 2 * scene.style.spread)
  cone.fov = random:pick { 90, 180, 270, 360, 360, random:real(1, 360) }
  return cone, eye
end

-- Fields for world:view, and the eye as a place.
function random_view.fields(scene)
  local fields, eye = random_view.cone(scene)
  fields.peripheral_range = scene.random:maybe(0.3, scene:length())
  return fields, eye
end

return random_view
