-- A level seen from above: where its points, routes and obstacles fall in the picture.
local OUTLINES = require "perception.internal.cli.outlines"
local markup = require "perception.internal.cli.markup"

local projection = {}

---@class perception.Projection
---@field second "y"|"z" the second ground axis
---@field up "y"|"z"
---@field flip integer -1 where the second ground axis runs up the page
---@field left number
---@field top number
---@field scale number pixels per unit
---@field width number
---@field height number
local Projection = {}
Projection.__index = Projection

local WIDTH, MAX_HEIGHT, MARGIN = 960, 680, 28

---@param obstacle any
---@return number[][] outlines in the world's ground coordinates
function Projection:outlines(obstacle)
  -- Where y is up, headings run from the second ground axis to the first.
  local angle = math.rad(obstacle.heading) * (self.second == "y" and 1 or -1)
  local cos, sin, x, y = math.cos(angle), math.sin(angle), obstacle.position.x, obstacle.position[self.second]
  local outlines = {}
  for index, outline in ipairs(OUTLINES[obstacle.kind](obstacle, self.second)) do
    local placed = {}
    for i = 1, #outline, 2 do
      placed[i], placed[i + 1] =
        x + outline[i] * cos - outline[i + 1] * sin, y + outline[i] * sin + outline[i + 1] * cos
    end
    outlines[index] = placed
  end
  return outlines
end

---@param x number
---@param y number the second ground coordinate
---@return number, number
function Projection:project(x, y)
  return (x - self.left) * self.scale, (y * self.flip - self.top) * self.scale
end

---@param point any
---@return number, number
function Projection:place(point)
  return self:project(point.x, point[self.second])
end

---@param outline number[] flat ground coordinates
---@param closed boolean?
---@return string data for an SVG path
function Projection:path(outline, closed)
  local points = {}
  for i = 1, #outline, 2 do
    points[#points + 1] = ("%.1f %.1f"):format(self:project(outline[i], outline[i + 1]))
  end
  return #points == 0 and "" or "M" .. table.concat(points, " "):gsub("%.0", "") .. (closed and "Z" or "")
end

---@param route perception.Route
---@return number[]
function Projection:route_outline(route)
  local outline = {}
  for index, stop in ipairs(route.stops) do
    outline[2 * index - 1], outline[2 * index] = stop.point.x, stop.point[self.second]
  end
  return outline
end

---@param obstacle any
---@return string
function Projection:draw_obstacle(obstacle)
  local kind, data = obstacle.kind, {}
  for index, outline in ipairs(self:outlines(obstacle)) do
    data[index] = self:path(outline, kind ~= "wall" or obstacle.closed)
  end
  local height = kind == "box" and obstacle.size[self.up] or obstacle.height or 0
  local class = (kind == "wall" or kind == "terrain" or kind == "mesh" or kind == "tiles") and kind or "solid"
  class = class .. (obstacle.opacity < 1 and " sheer" or height > 0 and " low" or "")
  class = class .. (obstacle.enabled and "" or " off")
  local title = obstacle.name or kind
  return markup.format('<path class="%s" d="%s"><title>%s</title></path>', class, table.concat(data), title)
end

---Fits the level, the routes, the lights and what the agents see at the start into the picture.
---@param scene perception.BuiltScene
---@param views_of fun(agent: any): number[][]
---@return perception.Projection
function projection.new(scene, views_of)
  local y_up = scene.axes == "y-up" or scene.axes == "unity"
  local flip = (scene.axes == "z-up" or scene.axes == "unity") and -1 or 1
  local self = setmetatable({ second = y_up and "z" or "y", up = y_up and "y" or "z", flip = flip }, Projection)

  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  local function include(outlines)
    for _, outline in ipairs(outlines) do
      for i = 1, #outline, 2 do
        local x, y = outline[i], outline[i + 1] * flip
        left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x), math.max(bottom, y)
      end
    end
  end
  for _, obstacle in ipairs(scene.world:obstacles()) do
    include(self:outlines(obstacle))
  end
  for _, actor in ipairs(scene.actors) do
    local eye = actor.agent.eye
    include { { eye.x, eye[self.second] }, actor.route and self:route_outline(actor.route) }
    include(views_of(actor.agent))
  end
  for _, light in ipairs(scene.world:lights()) do
    -- One with no limit, such as the moon, may be far outside the level.
    if light.range < math.huge then
      include { { light.position.x, light.position[self.second] } }
    end
  end
  if left > right then
    left, top, right, bottom = 0, 0, 0, 0
  end

  local across, down = right - left, bottom - top
  local units_per_pixel = math.max(across / (WIDTH - 2 * MARGIN), down / (MAX_HEIGHT - 2 * MARGIN))
  self.scale = units_per_pixel > 0 and 1 / units_per_pixel or 1
  self.width, self.height = WIDTH, math.max(math.ceil(down * self.scale) + 2 * MARGIN, 240)
  self.left, self.top = (left + right - self.width / self.scale) / 2, (top + bottom - self.height / self.scale) / 2
  return self
end

return projection
