-- Decodes the tile numbers of a layer, or of one chunk of an infinite layer.
local dependency = require "perception.internal.tiled.dependency"
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

local SEXTETS = {}
for position, letter in ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"):gmatch "()(.)" do
  SEXTETS[letter:byte()] = position - 1
end

-- Deflate grows at most about a thousandfold, so a piece of this size overshoots by a megabyte at worst.
local INFLATE_PIECE = 1024
local DAMAGED = "its compressed tiles are damaged; save the map again from Tiled"
local TOO_LONG = "its compressed tiles hold more than its size allows; save the map again from Tiled"

---@param group string two to four letters
---@return string
local function decode_group(group)
  local a, b, c, d = group:byte(1, 4)
  local bits = ((SEXTETS[a] * 64 + (SEXTETS[b] or 0)) * 64 + (SEXTETS[c] or 0)) * 64 + (SEXTETS[d] or 0)
  return string.char(math.floor(bits / 65536), math.floor(bits / 256) % 256, bits % 256):sub(1, #group - 1)
end

---A layer has few different tiles, so each is worked out once.
---@param convert fun(key: any): any
---@return table results by key
local function remembered(convert)
  return setmetatable({}, {
    __index = function(results, key)
      local result = convert(key)
      results[key] = result
      return result
    end,
  })
end

---@param text string
---@param is_compressed boolean its groups of letters then seldom repeat
---@return string
local function decode_base64(text, is_compressed)
  local letters = text:gsub("%s+", ""):match "^([A-Za-z0-9+/]*)=?=?$"
  if not letters then
    source.refuse("its tiles are not valid base64; save the map again from Tiled")
  end
  return (letters:gsub("..?.?.?", is_compressed and decode_group or remembered(decode_group)))
end

---@param packed string
---@param position integer
---@return integer
local function little_endian(packed, position)
  local a, b, c, d = packed:byte(position, position + 3)
  return ((d * 256 + c) * 256 + b) * 256 + a
end

---@param packed string
---@param compression string
---@param size integer in bytes, once inflated
---@return string
local function inflate(packed, compression, size)
  if compression ~= "zlib" and compression ~= "gzip" then
    local message = "%s compression is not supported; in Map Properties, set Tile Layer Format to CSV, zlib or gzip"
    source.refuse(message, source.quote(compression))
  elseif #packed > 2 * size + INFLATE_PIECE then
    source.refuse(TOO_LONG)
  end
  local love = rawget(_G, "love")
  if love and love.data then
    -- LÖVE inflates all at once, so only gzip's own statement of its size can be checked first.
    if compression == "gzip" and #packed > 4 and little_endian(packed, #packed - 3) > size then
      source.refuse(TOO_LONG)
    end
    local ok, bytes = pcall(love.data.decompress, "string", compression, packed)
    return ok and bytes or source.refuse(DAMAGED)
  end
  local stream, pieces, length = dependency("zlib").inflate(), {}, 0
  for position = 1, #packed, INFLATE_PIECE do
    local ok, piece, is_last = pcall(stream, packed:sub(position, position + INFLATE_PIECE - 1))
    if not ok then
      break
    end
    pieces[#pieces + 1], length = piece, length + #piece
    if length > size then
      source.refuse(TOO_LONG)
    elseif is_last then
      return table.concat(pieces)
    end
  end
  return source.refuse(DAMAGED)
end

---@param value any
---@return integer
local function to_gid(value)
  local gid = source.number(value)
  if not gid or gid < 0 or gid >= 2 ^ 32 or gid % 1 ~= 0 then
    source.refuse("%s is not a tile's number", value and source.quote(value) or "null")
  end
  return gid --[[@as integer]]
end

---@param layer table has the encoding
---@param data any
---@param count integer of tiles expected
---@return integer[] gids row by row, with their flip bits
return function(layer, data, count)
  local gids, encoding, compression = {}, values.text(layer, "encoding"), values.text(layer, "compression")
  local gid_of = remembered(to_gid)
  if type(data) == "table" then
    for index, value in ipairs(data) do
      gids[index] = gid_of[value]
    end
  elseif type(data) == "string" and encoding == "base64" then
    local bytes = decode_base64(data, compression ~= nil)
    bytes = compression and inflate(bytes, compression, 4 * count) or bytes
    for position = 1, #bytes - 3, 4 do
      gids[#gids + 1] = little_endian(bytes, position)
    end
  elseif type(data) == "string" and (encoding or "csv") == "csv" then
    for word in data:gmatch "[^,%s]+" do
      gids[#gids + 1] = gid_of[word]
    end
  elseif data then
    source.refuse("the encoding %s is not supported; set the map's Tile Layer Format to CSV", source.quote(encoding))
  end
  if #gids ~= count then
    source.refuse("it should hold %d tiles, but has %d; save the map again from Tiled", count, #gids)
  end
  return gids
end
