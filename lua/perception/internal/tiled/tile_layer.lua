-- What a tile layer adds: its tiles' collision shapes, and the cells of its solid tiles.
local decode = require "perception.internal.tiled.tile_data"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local tilesets = require "perception.internal.tiled.tilesets"
local values = require "perception.internal.tiled.values"

-- An infinite layer gets a grid for each square of this many tiles that it uses, however the file is chunked.
local BLOCK = 64

---What one tile's number adds wherever it stands. The `parts` are on the ground, about the origin of its cell.
---@alias perception.TileEffect { fills_grid: boolean, parts: perception.Collider[] }

---`filled` holds a set of columns for each row that has any; both count from 1 at its own `column` and `row`.
---@alias perception.TileBlock { column: integer, row: integer, columns: integer, rows: integer, filled: table }

---@param layout perception.TiledLayout
---@param cell perception.Cell
---@return perception.Collider[]
local function colliders_on_ground(layout, cell)
  local tile, parts = cell.tile, {}
  local width, height = tile.width, tile.height
  if cell.set.fits_grid then
    width, height = layout.tile_width, layout.tile_height
  end
  for index, collider in ipairs(tile.colliders) do
    local drawn = tilesets.drawn(cell, collider.shape, width, height, layout)
    parts[index] = {
      shape = shapes.moved(shapes.placed(drawn, 0, layout.image_x, layout.image_y), layout.to_ground),
      name = collider.name,
      properties = values.merged(tile.properties, collider.properties),
    }
  end
  return parts
end

---@param parts perception.Collider[]
---@param outline perception.TiledShape of the cell
---@return boolean is_filled whether one of them is the whole cell
---@return perception.Collider[] parts if so, only those that reach out of it
local function merge_into_cell(parts, outline)
  local is_filled, outside = false, {}
  for _, part in ipairs(parts) do
    is_filled = is_filled or shapes.fills(part.shape, outline)
    outside[#outside + 1] = not shapes.lies_within(part.shape, outline) and part or nil
  end
  return is_filled, is_filled and outside or parts
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param output perception.TiledOutput
---@param gid integer
---@return perception.TileEffect
local function effect_of(map, layer, output, gid)
  local layout, cell = map.layout, tilesets.cell(map.tilesets(), gid)
  if not cell then
    return { fills_grid = false, parts = {} }
  end
  local parts, is_filled = colliders_on_ground(layout, cell), false
  if not parts[1] then
    is_filled = output.has_solid_property(cell.tile.properties) or layer.is_solid and not output.solid_property
  elseif output.merge then
    is_filled, parts = merge_into_cell(parts, layout.outline)
  end
  if is_filled and not layout.cell_width then
    local properties = values.merged(values.properties(layer.given), cell.tile.properties)
    table.insert(parts, 1, { shape = layout.outline, name = layer.name, properties = properties })
  end
  return { fills_grid = is_filled and layout.cell_width ~= nil, parts = parts }
end

---@param layout perception.TiledLayout
---@param layer perception.TiledLayer
---@param output perception.TiledOutput
---@param block perception.TileBlock
local function add_block(layout, layer, output, block)
  local width, height = assert(layout.cell_width), assert(layout.cell_height)
  local x, y, cells, marks = layer.x + block.column * width, layer.y + block.row * height, {}, {}
  for row = 1, block.rows do
    local filled = block.filled[row] or {}
    for column = 1, block.columns do
      marks[column] = filled[column] and "#" or "."
    end
    cells[row] = table.concat(marks)
  end
  local properties = values.properties(layer.given)
  if width == height then
    local grid = { kind = "tiles", x = x, y = y, fields = { cells = cells, cell_size = width } }
    return output.add(grid, layer, layer.name, properties)
  end
  -- A world's grids have square cells, so each run of these becomes a rectangle.
  for row, text in ipairs(cells) do
    for first, after in text:gmatch "()#+()" do
      local run = assert(shapes.rectangle((after - first) * width, height))
      output.add(shapes.piece(run, x + (first - 1) * width, y + (row - 1) * height), layer, layer.name, properties)
    end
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
---@param visit fun(gid: integer, column: integer, row: integer)
local function each_tile(map, given, visit)
  local chunks, total = is_chunked(map, given) and values.list(given, "chunks") or { given }, 0
  for _, chunk in ipairs(chunks) do
    local columns, rows = values.number(chunk, "width"), values.number(chunk, "height")
    source.check_grid(columns, rows, 0)
    total = total + columns * rows
  end
  if total > source.MAX_CELLS then
    source.refuse("its chunks are over the limit of 70,000,000 cells; split the map")
  end
  for _, chunk in ipairs(chunks) do
    local columns, rows = math.floor(values.number(chunk, "width")), math.floor(values.number(chunk, "height"))
    local left, top = 0, 0
    if is_chunked(map, given) then
      left, top = math.floor(values.number(chunk, "x")), math.floor(values.number(chunk, "y"))
    end
    local gids = decode(given, chunk.data, columns * rows)
    for row = 0, columns > 0 and rows - 1 or -1 do
      for column = 0, columns - 1 do
        local gid = gids[row * columns + column + 1]
        if gid ~= 0 then
          visit(gid, left + column, top + row)
        end
      end
    end
  end
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param output perception.TiledOutput
return function(map, layer, output)
  local given, effects, blocks, block_at, shaped = layer.given, {}, {}, {}, {}
  local columns, rows = BLOCK, BLOCK
  if not is_chunked(map, given) then
    columns, rows = values.number(given, "width"), values.number(given, "height")
  end
  each_tile(map, given, function(gid, column, row)
    local effect = effects[gid] or effect_of(map, layer, output, gid)
    effects[gid] = effect
    if effect.parts[1] then
      shaped[#shaped + 1] = { parts = effect.parts, column = column, row = row }
      output.check_room(#shaped)
    end
    if effect.fills_grid then
      local left, top = column - column % columns, row - row % rows
      block_at[top] = block_at[top] or {}
      local block = block_at[top][left]
      if not block then
        block = { column = left, row = top, columns = columns, rows = rows, filled = {} }
        blocks[#blocks + 1], block_at[top][left] = block, block
      end
      local filled = block.filled[row - top + 1] or {}
      block.filled[row - top + 1], filled[column - left + 1] = filled, true
    end
  end)

  if is_chunked(map, given) then
    local function in_reading_order(a, b)
      return a.row < b.row or a.row == b.row and a.column < b.column
    end
    table.sort(blocks, in_reading_order)
    table.sort(shaped, in_reading_order)
  end
  for _, block in ipairs(blocks) do
    add_block(map.layout, layer, output, block)
  end
  for _, placed in ipairs(shaped) do
    local x, y = map.layout.origin_of(placed.column, placed.row)
    for _, part in ipairs(placed.parts) do
      output.add(shapes.piece(part.shape, layer.x + x, layer.y + y), layer, part.name, part.properties)
    end
  end
end
