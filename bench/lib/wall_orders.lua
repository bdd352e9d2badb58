-- Box2D's tree depends on the order in which walls are added, and which is best depends on the level.

local function sorted(walls, key)
  local copy, keys, indices = {}, {}, {}
  for index, wall in ipairs(walls) do
    copy[index], keys[wall], indices[wall] = wall, key(wall), index
  end
  table.sort(copy, function(a, b)
    return keys[a] < keys[b] or (keys[a] == keys[b] and indices[a] < indices[b])
  end)
  return copy
end

local function squared_length(wall)
  return (wall[1] - wall[3]) ^ 2 + (wall[2] - wall[4]) ^ 2
end

local function easting(wall)
  return wall[1] + wall[3]
end

---@param walls number[][]
---@return { name: string, walls: number[][] }[] orders worth trying
return function(walls)
  return {
    { name = "the level's order", walls = walls },
    { name = "short walls first", walls = sorted(walls, squared_length) },
    { name = "west to east", walls = sorted(walls, easting) },
  }
end
