-- What a tile layer adds: its tiles' collision shapes and, if it is solid, the cells of its other tiles.
local decode = require "perception.internal.tiled.tile_data"
local record = require "perception.internal.tiled.record"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local tilesets = require "perception.internal.tiled.tilesets"

-- An infinite layer gets a grid for each square of this many tiles that it uses, however the file is chunked.
local BLOCK = 64

---`filled` holds a set of columns for each row that has any; both count from 0 at its own `column` and `row`.
---@alias perception.TileBlock { column: integer, row: integer, columns: integer, rows: integer, filled: table }

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param block perception.TileBlock
local function add_block(map, layer, block)
  local width, height = map.tile_width, map.tile_height
  local x, y, cells = layer.x + block.column * width, layer.y + block.row * height, {}
  for row = 1, block.rows do
    local filled, marks = block.filled[row - 1] or {}, {}
    for column = 1, block.columns do
      marks[column] = filled[column - 1] and "#" or "."
    end
    cells[row] = table.concat(marks)
  end
  local properties = record.properties(layer.given)
  if width == height then
    local grid = { kind = "tiles", x = x, y = y, fields = { cells = cells, cell_size = width } }
    return map.add(grid, layer, layer.name, properties)
  end
  -- A world's grids have square cells, so each run of these becomes a rectangle.
  for row, marks in ipairs(cells) do
    for first, after in marks:gmatch "()#+()" do
      local run = assert(shapes.rectangle((after - first) * width, height))
      map.add(shapes.piece(run, x + (first - 1) * width, y + (row - 1) * height), layer, layer.name, properties)
    end
  end
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param placed { cell: perception.Cell, column: integer, row: integer }
local function add_colliders(map, layer, placed)
  local cell, tile = placed.cell, placed.cell.tile
  local x, y = layer.x + placed.column * map.tile_width, layer.y + placed.row * map.tile_height
  local width, height = tile.width, tile.height
  if cell.set.fits_grid then
    width, height = map.tile_width, map.tile_height
  end
  for _, collider in ipairs(tile.colliders) do
    local shape = shapes.placed(tilesets.drawn(cell, collider.shape, width, height), 0, 0, map.tile_height)
    map.add(shapes.piece(shape, x, y), layer, collider.name, tile.properties, collider.properties)
  end
end

---An empty layer of an infinite map has no chunks, and a Lua export does not say that its map is infinite.
---@param map perception.TiledMap
---@param given table
---@return boolean
local function is_chunked(map, given)
  local data = given.data
  return given.chunks and true or map.is_infinite and (not data or type(data) == "string" and not data:find "%S")
end

---Calls `visit` for each tile that is not empty.
---@param map perception.TiledMap
---@param given table
---@param visit fun(cell: perception.Cell, column: integer, row: integer)
local function each_tile(map, given, visit)
  local cells, chunks, total = {}, is_chunked(map, given) and record.list(given, "chunks") or { given }, 0
  for _, chunk in ipairs(chunks) do
    local columns, rows = record.number(chunk, "width"), record.number(chunk, "height")
    source.check_grid(columns, rows, 0)
    total = total + columns * rows
  end
  if total > source.MAX_CELLS then
    source.refuse("its chunks are over the limit of 70,000,000 cells; split the map")
  end
  for _, chunk in ipairs(chunks) do
    local columns, rows = record.number(chunk, "width"), record.number(chunk, "height")
    local left, top = 0, 0
    if is_chunked(map, given) then
      left, top = math.floor(record.number(chunk, "x")), math.floor(record.number(chunk, "y"))
    end
    for index, gid in ipairs(decode(given, chunk.data, columns * rows)) do
      local cell = gid ~= 0 and (cells[gid] or tilesets.cell(map.tilesets, gid))
      if cell then
        cells[gid] = cell
        visit(cell, left + (index - 1) % columns, top + math.floor((index - 1) / columns))
      end
    end
  end
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
return function(map, layer)
  local given, blocks, block_at, shaped = layer.given, {}, {}, {}
  local columns, rows = BLOCK, BLOCK
  if not is_chunked(map, given) then
    columns, rows = record.number(given, "width"), record.number(given, "height")
  end
  each_tile(map, given, function(cell, column, row)
    if cell.tile.colliders[1] then
      shaped[#shaped + 1] = { cell = cell, column = column, row = row }
    elseif layer.is_solid then
      local left, top = column - column % columns, row - row % rows
      block_at[top] = block_at[top] or {}
      local block = block_at[top][left]
      if not block then
        block = { column = left, row = top, columns = columns, rows = rows, filled = {} }
        blocks[#blocks + 1], block_at[top][left] = block, block
      end
      block.filled[row - top] = block.filled[row - top] or {}
      block.filled[row - top][column - left] = true
    end
  end)

  local function in_reading_order(a, b)
    return a.row < b.row or a.row == b.row and a.column < b.column
  end
  table.sort(blocks, in_reading_order)
  table.sort(shaped, in_reading_order)
  for _, block in ipairs(blocks) do
    add_block(map, layer, block)
  end
  for _, placed in ipairs(shaped) do
    add_colliders(map, layer, placed)
  end
end
