-- Reads a RAW, a PGM or an ESRI ASCII grid as fields for `world:add_terrain`.
local fields = require "perception.internal.fields"
local height_formats = require "perception.internal.files.height_formats"
local misuse = require "perception.internal.files.misuse"
local source = require "perception.internal.files.source"

local heightmap = {}

---@class perception.HeightmapOptions
---@field columns? integer of a RAW that is not square
---@field rows? integer of a RAW that is not square
---@field bits? 8|16 of each sample of a RAW; 16
---@field big_endian? boolean whether a RAW has its high bytes first
---@field cell_size? number the default is an ASCII grid's own, or else 1
---@field scale? number multiplies every sample; 1
---@field flip? boolean reverses the rows; true unless the file is a RAW
---@field read? perception.Read

local AT_LEAST_TWO = fields.between("a whole number, at least 2", 2, 1e12)
local SIDE = {
  wanted = AT_LEAST_TWO.wanted,
  test = function(value)
    return AT_LEAST_TWO.test(value) and value % 1 == 0
  end,
}
local OPTIONS = {
  columns = SIDE,
  rows = SIDE,
  bits = {
    wanted = "8 or 16",
    test = function(value)
      return value == 8 or value == 16
    end,
  },
  big_endian = fields.of_type "boolean",
  flip = fields.of_type "boolean",
  cell_size = fields.between("a number from 1e-9 to 1e12", 1e-9, 1e12),
  scale = fields.between("a number from -1e12 to 1e12", -1e12, 1e12),
}

local IMAGES = { ["^\137PNG\r\n"] = "PNG", ["^II%*%z"] = "TIFF", ["^MM%z%*"] = "TIFF", ["^\255\216\255"] = "JPEG" }

---A RAW has no header and may start with any bytes, so its extension comes first.
---@param path string
---@param bytes string
---@return "raw"|"pgm"|"ascii_grid"
local function format_of(path, bytes)
  local extension = (path:match "%.(%w+)$" or ""):lower()
  if bytes == "" then
    source.refuse("the file is empty")
  elseif extension == "raw" or extension == "r16" or extension == "r8" then
    return "raw"
  elseif extension == "r32" then
    source.refuse("32-bit RAW is not supported; export it with a depth of 16 bits")
  end
  for signature, name in pairs(IMAGES) do
    if bytes:find(signature) then
      local cure = "convert it to PGM, or decode it with an image library and give add_terrain a 'heights' function"
      source.refuse("this is a %s image; %s", name, cure)
    end
  end
  if height_formats.is_ascii_grid(bytes) then
    return "ascii_grid"
  elseif extension == "pgm" or bytes:find "^[\239\187\191%s]*P[1-7][%s#]" then
    return "pgm"
  elseif extension == "asc" or extension == "txt" or extension == "csv" then
    return "ascii_grid"
  elseif not bytes:find "[^%s -~]" then
    source.refuse("this is text, but neither a PGM nor an ASCII grid; if it is a RAW, name it .raw")
  end
  return "raw"
end

---@param path string
---@param options perception.HeightmapOptions
---@return table
local function read_terrain(path, options)
  local bytes = source.bytes(path, options.read)
  local format = format_of(path, bytes)
  local samples, cell_size = height_formats[format](bytes, options)
  if (options.columns or #samples[1]) ~= #samples[1] or (options.rows or #samples) ~= #samples then
    source.refuse("the file is %d by %d, not the 'columns' and 'rows' given; leave them out", #samples[1], #samples)
  end

  cell_size = cell_size or options.cell_size or 1
  if not source.number(cell_size * math.max(#samples, #samples[1])) then
    source.refuse("cells of %.14g make the grid wider than the limit of 1e12", cell_size)
  end

  local heights, flip = {}, options.flip or options.flip == nil and format ~= "raw"
  for row = 1, #samples do
    heights[row] = samples[flip and #samples + 1 - row or row]
  end
  return { heights = heights, cell_size = cell_size }
end

---Reads a heightmap.
---@param path string
---@param options? perception.HeightmapOptions
---@return perception.TerrainFields? fields its `heights` and `cell_size`, for `world:add_terrain`
---@return string? message what is wrong with the file
function heightmap.load(path, options)
  local mistake = misuse.find(path, options, OPTIONS)
  if mistake then
    error("heightmap.load: " .. mistake, 2)
  end
  return source.attempt(path, read_terrain, path, options or {})
end

return heightmap
