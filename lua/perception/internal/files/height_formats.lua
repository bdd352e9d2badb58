-- The formats of heightmaps. Each reader gives rows of scaled heights in the file's order, and any cell size.
local packed_rows = require "perception.internal.files.packed_rows"
local source = require "perception.internal.files.source"

local height_formats = {}

---@param options perception.HeightmapOptions
---@return number scale a float, whose products cannot overflow as integers can
local function scale_of(options)
  return (options.scale or 1) + 0.0
end

---Line ends mean nothing here: some programs wrap long rows.
---@param text string
---@param start integer where the header ends
---@param columns integer
---@param rows integer
---@param scale number
---@param no_data? string the mark of a missing sample
---@return number[][]
local function text_samples(text, start, columns, rows, scale, no_data)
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
    values[column], count = scale == 1 and value or source.check_height(value * scale), count + 1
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
  local sample_bytes = options.bits == 8 and 1 or 2
  local count = #bytes / sample_bytes
  local columns = options.columns or options.rows and count / options.rows or math.floor(math.sqrt(count))
  local rows = options.rows or options.columns and count / columns or columns
  if options.columns and options.rows then
    source.check_grid(columns, rows, 2)
  end
  if columns % 1 ~= 0 or rows % 1 ~= 0 or columns * rows ~= count then
    local shape = (options.columns or options.rows) and "the 'columns' and 'rows' given" or "a square"
    local message = "%d bytes of %d-bit RAW do not make %s; give its true 'bits' (8 or 16), and its 'columns' and "
      .. "'rows' if it is not square"
    source.refuse(message, #bytes, 8 * sample_bytes, shape)
  end
  source.check_grid(columns, rows, 2)
  return packed_rows({
    bytes = bytes,
    offset = 0,
    columns = columns,
    rows = rows,
    sample_bytes = sample_bytes,
    big_endian = options.big_endian == true,
  }, scale_of(options))
end

---Whether a PGM's image may end before this position: the file ends there, or its next image starts.
---@param bytes string
---@param position integer
---@return boolean
local function ends_image(bytes, position)
  return position <= #bytes + 1
    and (not bytes:find("%S", position) or bytes:find("^%s*[Pp][1-7][%s#]", position) ~= nil)
end

---Of several images, it reads the first.
---@param bytes string
---@param options perception.HeightmapOptions
---@return number[][]
function height_formats.pgm(bytes, options)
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
    local next_image = bytes:find("%s[Pp][1-7]%s", position)
    return text_samples(bytes:sub(1, next_image), position, columns, rows, scale_of(options))
  end
  local sample_bytes = white > 255 and 2 or 1
  local size = columns * rows * sample_bytes
  position = position + (bytes:find("^\r\n", position) and ends_image(bytes, position + 2 + size) and 2 or 1)
  if not ends_image(bytes, position + size) then
    local message = "the header promises %d bytes of samples, but the file has %d; export it again"
    source.refuse(message, size, math.max(0, #bytes - position + 1))
  end
  return packed_rows({
    bytes = bytes,
    offset = position - 1,
    columns = columns,
    rows = rows,
    sample_bytes = sample_bytes,
    big_endian = true,
  }, scale_of(options))
end

local DEFAULT_NO_DATA = "-9999"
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
  local no_data = header.nodata_value or DEFAULT_NO_DATA
  return text_samples(text, position, header.ncols, header.nrows, scale_of(options), no_data), cell_size
end

return height_formats
