-- Holds a fog grid against can_see, cell by cell.
local space = require "spec.support.space"

local fog_check = {}

local MARKS = { visible = "V", explored = "e", hidden = "." }

-- Updates the fog and draws it, a string a row.
function fog_check.picture(fog)
  fog:update()
  local rows = {}
  for row = 1, fog.rows do
    rows[row] = ""
    for column = 1, fog.columns do
      rows[row] = rows[row] .. MARKS[fog:get(column, row)]
    end
  end
  return rows
end

-- Updates the fog, and gives its bytes without what is only explored.
function fog_check.visible(fog)
  fog:update()
  return (fog:bytes():gsub("\128", "\0"))
end

local function centre_of(world, axes, fog, column, row)
  local offset = { (column - 0.5) * fog.cell_size, (row - 0.5) * fog.cell_size, 0 }
  local place = space.add(space.from_world(axes, fog.position), offset)
  local ground = world:ground_at(space.to_world(axes, place), nil, fog.max_rise)
  place[3] = (ground and space.from_world(axes, ground.point)[3] or place[3]) + fog.height
  return space.to_world(axes, place)
end

local function any(list, method, point)
  for _, item in ipairs(list) do
    if item.enabled and item[method](item, point) then
      return true
    end
  end
  return false
end

-- Updates the fog, and raises an error at the first free cell that is wrong. A cell is free when none of `solids`
-- contains its centre. Returns how many free cells are visible, and how many are not.
function fog_check.run(world, axes, fog, observers, solids)
  local before, visible, unseen = fog:bytes(), 0, 0
  fog:update()
  for row = 1, fog.rows do
    for column = 1, fog.columns do
      local centre = centre_of(world, axes, fog, column, row)
      if not any(solids, "contains", centre) then
        local expected = before:byte((row - 1) * fog.columns + column) > 0 and "explored" or "hidden"
        if any(observers, "can_see", centre) then
          expected, visible = "visible", visible + 1
        else
          unseen = unseen + 1
        end
        if fog:get(column, row) ~= expected then
          error(("%s: cell %d, %d should be %s, not %s"):format(axes, column, row, expected, fog:get(column, row)), 2)
        end
      end
    end
  end
  return visible, unseen
end

return fog_check
