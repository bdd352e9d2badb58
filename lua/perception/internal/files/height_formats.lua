-- The formats of heightmaps. Each reader gives rows of samples in the file's order, and a cell size if it has one.
local source = require "perception.internal.files.source"

local height_formats = {}

---@param bytes string
---@param position integer of the first sample
---@param columns integer
---@param rows integer
---@param weights integer[] of a sample's one or two bytes
---@return number[][]
local function binary_samples(bytes, position, columns, rows, weights)
  local samples, width, first_weight, second_weight = {}, #weights, weights[1], weights[2] or 0
  for row = 1, rows do
    local values = {}
    for column = 1, columns do
      local first, second = bytes:byte(position, position + width - 1)
      values[column], position = first * first_weight + (second or 0) * second_weight, position + width
    end
    samples[row] = values
  end
  return samples
end

---Line ends mean nothing here: some programs wrap long rows.
---@param text string
---@param start integer where the header ends
---@param columns integer
---@param rows integer
---@param no_data? string the mark of a missing sample
---@return number[][]
local function text_samples(text, start, columns, rows, no_data)
  local samples, values, count, gap = {}, {}, 0, tonumber(no_data or "")
  for position, word in text:sub(start):gmatch "()(%S+)" do
    local value, column = source.number(word), count % columns + 1
    if word == no_data or gap and tonumber(word) == gap then
      local message =
        "%d: column %d has no data (%s), and terrain cannot have holes; fill them, as gdal_fillnodata does"
      source.refuse(message, source.line_at(text, start + position - 1), column, word)
    elseif not value then
      source.refuse("%d: %s", source.line_at(text, start + position - 1), source.why_no_number(word))
    end
    values[column], count = value, count + 1
    if column == columns then
      samples[#samples + 1], values = values, {}
    end
  end
  if count ~= columns * rows then
    source.refuse("the header promises %d by %d heights, but the file has %d; export it again", columns, rows, count)
  end
  return samples
end

---@param bytes string
---@param options perception.HeightmapOptions
---@return number[][]
function height_formats.raw(bytes, options)
  local count = #bytes / 2
  local columns = options.columns or options.rows and count / options.rows or math.floor(math.sqrt(count))
  local rows = options.rows or options.columns and count / columns or columns
  if options.columns and options.rows then
    source.check_grid(columns, rows, 2)
  end
  if columns % 1 ~= 0 or rows % 1 ~= 0 or columns * rows ~= count then
    local shape = (options.columns or options.rows) and "the 'columns' and 'rows' given" or "a square"
    local message = "%d bytes of 16-bit RAW do not make %s; export it with a depth of 16 bits, and give its true "
      .. "'columns' and 'rows' if it is not square"
    source.refuse(message, #bytes, shape)
  end
  source.check_grid(columns, rows, 2)
  return binary_samples(bytes, 1, columns, rows, options.big_endian and { 256, 1 } or { 1, 256 })
end

---@param bytes string
---@return number[][]
function height_formats.pgm(bytes)
  local kind, position = bytes:match "^[\239\187\191%s]*[Pp]([25])()"
  if not kind then
    source.text(bytes)
    source.refuse("this is not a greyscale PGM, which starts with P5 or P2; export it as one")
  elseif kind == "2" then
    bytes = source.text(bytes):gsub("#[^\n]*", "")
    position = bytes:match "2()"
  end
  local header = {}
  while #header < 3 do
    local after_comment = bytes:match("^%s*#[^\r\n]*()", position)
    local word, after_word = bytes:match("^%s*([^%s#]*)()", position)
    if not after_comment then
      header[#header + 1] = source.number(word) or source.refuse("in the header, %s", source.why_no_number(word))
    end
    position = after_comment or after_word
  end
  local columns, rows, white = header[1], header[2], header[3]
  source.check_grid(columns, rows, 2)
  if white < 1 or white > 65535 then
    source.refuse("the header's largest value is %.14g, but must be from 1 to 65535", white)
  elseif kind == "2" then
    return text_samples(bytes, position, columns, rows)
  end
  local weights = white > 255 and { 256, 1 } or { 1 }
  local size = columns * rows * #weights
  position = position + (bytes:find("^\r\n", position) and #bytes - position > size and 2 or 1)
  if #bytes - position + 1 < size or bytes:find("%S", position + size) then
    local message = "the header promises %d bytes of samples, but the file has %d; export it again"
    source.refuse(message, size, math.max(0, #bytes - position + 1))
  end
  return binary_samples(bytes, position, columns, rows, weights)
end

local GRID_KEYS = {}
for key in ("ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value"):gmatch "%S+" do
  GRID_KEYS[key] = true
end

---@param bytes string
---@return boolean
function height_formats.is_ascii_grid(bytes)
  return GRID_KEYS[bytes:match("^[\239\187\191%s]*([%a_]*)"):lower()] == true
end

---@param bytes string
---@param options perception.HeightmapOptions
---@return number[][]
---@return number? cell_size
function height_formats.ascii_grid(bytes, options)
  local text, header, position = source.text(bytes), {}, 1
  while true do
    local start, key, word, after = text:match("^%s*()([%a_]+)[ \t]*(%S*)()", position)
    if not key or key:lower() == "nan" then
      break
    end
    local line, name = source.line_at(text, start), key:lower()
    if not GRID_KEYS[name] then
      source.refuse("%d: %s is not in an ASCII grid's header, such as ncols or cellsize", line, source.quote(key))
    elseif name == "nodata_value" and not word:find "," then
      header[name] = word
    else
      header[name] = source.number(word) or source.refuse("%d: %s", line, source.why_no_number(word))
    end
    position = after
  end
  if not (header.ncols and header.nrows) then
    source.refuse("an ASCII grid must start with a header that gives ncols and nrows")
  end
  source.check_grid(header.ncols, header.nrows, 2)
  local cell_size = options.cell_size or header.cellsize or header.dx == header.dy and header.dx
  if not cell_size or cell_size < 1e-9 then
    source.refuse("the header needs a cellsize above 0, for square cells; resample the grid, or give 'cell_size'")
  end
  return text_samples(text, position, header.ncols, header.nrows, header.nodata_value), cell_size
end

return height_formats
