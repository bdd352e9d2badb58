-- The outlines of an obstacle seen from above, as flat ground coordinates about its position, before it is turned.

---@param x number
---@param y number
---@param width number
---@param depth number
---@return number[]
local function rectangle(x, y, width, depth)
  return { x, y, x + width, y, x + width, y + depth, x, y + depth }
end

---By kind of obstacle. `second` names the second ground axis.
---@type table<string, fun(obstacle: perception.Obstacle, second: "y"|"z"): number[][]>
local OUTLINES = {}

function OUTLINES.wall(obstacle)
  return { obstacle.points }
end
OUTLINES.polygon = OUTLINES.wall

function OUTLINES.box(obstacle, second)
  local width, depth = obstacle.size.x, obstacle.size[second]
  return { rectangle(-width / 2, -depth / 2, width, depth) }
end

function OUTLINES.circle(obstacle)
  local outline = {}
  for degrees = 0, 350, 10 do
    outline[#outline + 1] = obstacle.radius * math.cos(math.rad(degrees))
    outline[#outline + 1] = obstacle.radius * math.sin(math.rad(degrees))
  end
  return { outline }
end
OUTLINES.sphere = OUTLINES.circle

function OUTLINES.tiles(obstacle)
  local runs, size = {}, obstacle.cell_size
  for row = 1, obstacle.rows do
    local start
    for column = 1, obstacle.columns + 1 do
      local solid = column <= obstacle.columns and obstacle:get(column, row)
      if start and not solid then
        runs[#runs + 1] = rectangle((start - 1) * size, (row - 1) * size, (column - start) * size, size)
      end
      start = solid and (start or column) or nil
    end
  end
  return runs
end

function OUTLINES.terrain(obstacle)
  return { rectangle(0, 0, (obstacle.columns - 1) * obstacle.cell_size, (obstacle.rows - 1) * obstacle.cell_size) }
end

function OUTLINES.mesh(obstacle, second)
  local outlines, vertices, offset = {}, obstacle.vertices, second == "y" and 1 or 0
  for index, vertex in ipairs(obstacle.triangles) do
    local triangle = math.ceil(index / 3)
    local outline = outlines[triangle] or {}
    outline[#outline + 1] = vertices[3 * vertex - 2]
    outline[#outline + 1] = vertices[3 * vertex - offset]
    outlines[triangle] = outline
  end
  return outlines
end

return OUTLINES
