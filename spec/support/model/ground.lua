-- Ground and placement by brute force. A site is { position, heading, size or radius }, in places.
local model = require "spec.support.model.scene"
local outline = require "spec.support.outline"
local space = require "spec.support.space"
local surfaces = require "spec.support.model.surfaces"

local ground = {}

local UP = { 0, 0, 1 }
local CORNERS = { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }
-- The building is shrunk by this, so that touching is not overlap.
local SKIN = 1e-7

local function placed(axes, record, offset)
  return space.add(record.position, space.turn(axes, offset, record.heading))
end

-- The faces of an obstacle near a place, each with its corners in order round its upward unit normal.
function ground.faces(axes, obstacle, place, radius)
  local faces, centre = {}, space.subtract(place, obstacle.position)
  local function is_near(x, y, reach)
    return math.max(math.abs(x - centre[1]), math.abs(y - centre[2])) <= radius + reach
  end
  surfaces.each_face(obstacle, is_near, function(a, b, c)
    a, b, c = placed(axes, obstacle, a), placed(axes, obstacle, b), placed(axes, obstacle, c)
    local normal = surfaces.normal(a, b, c)
    local face = normal[3] < 0 and { a, c, b } or { a, b, c }
    face.normal = space.scale(normal, (normal[3] < 0 and -1 or 1) / space.length(normal))
    face.slope = space.angle(face.normal, UP)
    faces[#faces + 1] = face
  end)
  return faces
end

local function height_on(face, place)
  local offset, normal = space.subtract(place, face[1]), face.normal
  return face[1][3] - (offset[1] * normal[1] + offset[2] * normal[2]) / normal[3]
end

local function side_of(a, b, place)
  return (b[1] - a[1]) * (place[2] - a[2]) - (b[2] - a[2]) * (place[1] - a[1])
end

-- The part of a convex polygon that lies over a face.
local function clip(polygon, face)
  for i = 1, 3 do
    local kept = {}
    for j, here in ipairs(polygon) do
      local there = polygon[j % #polygon + 1]
      local near, far = side_of(face[i], face[i % 3 + 1], here), side_of(face[i], face[i % 3 + 1], there)
      kept[#kept + 1] = near >= 0 and here or nil
      if near * far < 0 then
        kept[#kept + 1] = space.add(here, space.scale(space.subtract(there, here), near / (near - far)))
      end
    end
    if #kept == 0 then
      return kept
    end
    polygon = kept
  end
  return polygon
end

local function flatten(polygon)
  local flat = {}
  for i, corner in ipairs(polygon) do
    flat[2 * i - 1], flat[2 * i] = corner[1], corner[2]
  end
  return flat
end

-- The parts of faces that are no higher than a limit, as triangles.
function ground.faces_up_to(faces, limit)
  local parts = {}
  for _, face in ipairs(faces) do
    local kept = {}
    for i, here in ipairs(face) do
      local there = face[i % 3 + 1]
      kept[#kept + 1] = here[3] <= limit and here or nil
      if (here[3] - limit) * (there[3] - limit) < 0 then
        kept[#kept + 1] =
          space.add(here, space.scale(space.subtract(there, here), (limit - here[3]) / (there[3] - here[3])))
      end
    end
    for i = 3, #kept do
      parts[#parts + 1] = { kept[1], kept[i - 1], kept[i], normal = face.normal, slope = face.slope }
    end
  end
  return parts
end

-- The height of the highest face over or under a place, and that face.
function ground.highest(faces, place)
  local top, found
  for _, face in ipairs(faces) do
    if #clip({ place }, face) > 0 and height_on(face, place) > (top or -math.huge) then
      top, found = height_on(face, place), face
    end
  end
  return top, found
end

function ground.rectangle(axes, site, margin)
  local corners = {}
  for i, signs in ipairs(CORNERS) do
    local offset = { signs[1] * (site.size[1] / 2 + margin), signs[2] * (site.size[2] / 2 + margin), 0 }
    corners[i] = placed(axes, site, offset)
  end
  return corners
end

function ground.regular_polygon(axes, site, radius, sides)
  local corners = {}
  for i = 1, sides do
    corners[i] = placed(axes, site, space.turn(axes, { radius, 0, 0 }, 360 * i / sides))
  end
  return corners
end

function ground.probes(axes, site, margin)
  if site.radius then
    return ground.regular_polygon(axes, site, site.radius + margin, 8)
  end
  local places = ground.rectangle(axes, site, margin)
  for i = 1, 4 do
    places[4 + i] = space.scale(space.add(places[i], places[i % 4 + 1]), 0.5)
  end
  return places
end

local function new_survey()
  return { slope = 0, low = math.huge, high = -math.huge, covered = true }
end

local function note(survey, face, place)
  local height = height_on(face, place)
  survey.slope = math.max(survey.slope, face.slope)
  survey.low, survey.high = math.min(survey.low, height), math.max(survey.high, height)
  survey.step = survey.high - survey.low
end

-- { slope, low, high, step, covered } under a convex polygon, for faces that do not lie over each other.
function ground.survey_area(faces, polygon)
  local survey, bare = new_survey(), outline.area(flatten(polygon))
  for _, face in ipairs(faces) do
    local part = clip(polygon, face)
    local area = outline.area(flatten(part))
    bare = bare - area
    for _, corner in ipairs(area > 1e-11 and part or {}) do
      note(survey, face, corner)
    end
  end
  survey.covered = bare < 1e-9
  return survey
end

function ground.survey_places(faces, places)
  local survey = new_survey()
  for _, place in ipairs(places) do
    local _, face = ground.highest(faces, place)
    if face then
      note(survey, face, place)
    else
      survey.covered = false
    end
  end
  return survey
end

local function distance_to_footprint(axes, site, place)
  local offset = space.turn(axes, space.subtract(place, site.position), -site.heading)
  if site.radius then
    return math.max(0, space.length { offset[1], offset[2], 0 } - site.radius)
  end
  local function beyond(axis)
    return math.max(0, math.abs(offset[axis]) - site.size[axis] / 2)
  end
  return space.length { beyond(1), beyond(2), 0 }
end

-- Flat lists of points, in the obstacle's own frame.
local function outlines_of(obstacle)
  local function box(position, size)
    return flatten(ground.rectangle("z-up", { position = position, heading = 0, size = size }, 0))
  end
  if not obstacle.cells then
    return { obstacle.points or box({ 0, 0, 0 }, obstacle.size) }
  end
  local outlines, size = {}, obstacle.cell_size
  for row, cells in ipairs(obstacle.cells) do
    for column, solid in ipairs(cells) do
      outlines[#outlines + 1] = solid and box({ (column - 0.5) * size, (row - 0.5) * size, 0 }, { size, size }) or nil
    end
  end
  return outlines
end

local function outline_overlaps(scene, site, obstacle)
  local core = { position = site.position, heading = site.heading, enabled = true, reach = 1e9 }
  core.kind, core.radius = site.radius and "circle" or "box", site.radius and site.radius - SKIN
  core.size = site.size and { site.size[1] - SKIN, site.size[2] - SKIN, 0 }
  for _, points in ipairs(outlines_of(obstacle)) do
    local corners = outline.corners(points)
    for i = 1, (obstacle.kind == "wall" and not obstacle.closed) and #corners - 1 or #corners do
      local a, b = placed(scene.axes, obstacle, corners[i]), placed(scene.axes, obstacle, corners[i % #corners + 1])
      if model.blocks(scene, core, a, b, {}) then
        return true
      end
    end
  end
  return model.contains(scene, obstacle, { site.position[1], site.position[2], obstacle.position[3] })
end

-- Whether a building on flat ground overlaps an obstacle that is neither a mesh nor terrain.
function ground.collides(scene, site, obstacle)
  local bottom, top, base = site.position[3], math.huge, obstacle.position[3]
  if site.size and site.size[3] > 0 then
    top = bottom + site.size[3]
  end
  local distance = distance_to_footprint(scene.axes, site, obstacle.position)
  local height = obstacle.size and obstacle.size[3] or obstacle.height
  if obstacle.kind == "sphere" then
    return space.length { distance, math.max(0, bottom - base, base - top), 0 } < obstacle.radius - SKIN
  elseif height > 0 and (base >= top or base + height <= bottom) then
    return false
  elseif obstacle.radius then
    return distance < obstacle.radius - SKIN
  end
  return outline_overlaps(scene, site, obstacle)
end

return ground
