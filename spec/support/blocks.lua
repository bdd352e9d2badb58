-- Records of every kind of obstacle that can fill a cell of a grid, and rooms built of them.
local blocks = {}

-- Each fills the cell whose least corner is at x, y, z, or at least its sides.
local BLOCKS = {
  box = function(x, y, z)
    return { position = { x + 0.5, y + 0.5, z }, size = { 1, 1, 1 } }
  end,
  polygon = function(x, y, z)
    return { position = { x, y, z }, points = { 0, 0, 1, 0, 1, 1, 0, 1 }, height = 1 }
  end,
  wall = function(x, y, z)
    return { position = { x, y, z }, points = { 0, 0, 1, 0, 1, 1, 0, 1 }, closed = true, height = 1 }
  end,
  tiles = function(x, y, z)
    return { position = { x, y, z }, cells = { { true } }, cell_size = 1, height = 1 }
  end,
  mesh = function(x, y, z)
    local vertices, triangles = {}, {}
    for i, corner in ipairs { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } } do
      vertices[i], vertices[i + 4] = { corner[1], corner[2], 0 }, { corner[1], corner[2], 1 }
      for _, index in ipairs { i, i % 4 + 1, i + 4, i % 4 + 1, i % 4 + 5, i + 4 } do
        triangles[#triangles + 1] = index
      end
    end
    return { position = { x, y, z }, vertices = vertices, triangles = triangles }
  end,
}

function blocks.new(kind, x, y, z)
  local record = BLOCKS[kind](x, y, z)
  record.kind = kind
  return record
end

-- Tiles cannot be turned.
function blocks.kinds_for(frame)
  return { "box", "polygon", "wall", "mesh", frame.turn == 0 and "tiles" or nil }
end

-- A sealed room whose floor runs from 1 to `side` + 1 each way. It has no corner blocks, so its corners are diagonal
-- joints. `next_kind()` gives the kind of each block.
function blocks.room(side, next_kind)
  local records = {}
  for i = 1, side do
    for _, cell in ipairs { { i, 0 }, { i, side + 1 }, { 0, i }, { side + 1, i } } do
      records[#records + 1] = blocks.new(next_kind(), cell[1], cell[2], 0)
    end
  end
  return records
end

return blocks
