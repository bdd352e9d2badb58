-- Turns the binary samples of a RAW or PGM into rows of heights.
--
-- As Lua's numbers, a large file's heights would take more memory than the terrain that is made of them. So each of its
-- rows stays packed: an empty table that fills itself when the game first uses it. `add_terrain` reads such a row
-- straight from the bytes, through the list in its metatable (see src/bind/packed_row.h).
local core = require "perception.core"
local source = require "perception.internal.files.source"

---@class perception.PackedSamples
---@field bytes string
---@field offset integer how many bytes come before the first sample
---@field columns integer
---@field rows integer
---@field sample_bytes integer 1 or 2
---@field big_endian boolean

local COLUMNS_ITEM = 3 -- of the list that describes a row
local LEAST_TO_STAY_PACKED = 2 ^ 20 -- samples
-- Before Lua 5.3, `#`, `ipairs` and the table library would see an empty row.
local CAN_STAY_PACKED = _VERSION >= "Lua 5.3"

---@param row number[]
---@return number[] row
local function fill(row)
  local description = getmetatable(row)
  return core.private.unpack_row(description, setmetatable(row, nil))
end

local METAMETHODS = {
  __len = function(row)
    return getmetatable(row)[COLUMNS_ITEM]
  end,
  __index = function(row, column)
    return fill(row)[column]
  end,
  __newindex = function(row, column, height)
    fill(row)[column] = height
  end,
  __pairs = function(row)
    return pairs(fill(row))
  end,
}

---@param description table
---@return number[] row
local function packed_row(description)
  for name, metamethod in pairs(METAMETHODS) do
    description[name] = metamethod
  end
  return setmetatable({}, description)
end

---@param samples perception.PackedSamples
---@param scale number
---@return number[][] rows in the file's order
return function(samples, scale)
  local rows, columns, width = {}, math.floor(samples.columns), samples.sample_bytes
  local is_in_range = source.number(65535 * scale) ~= nil
  local stays_packed = CAN_STAY_PACKED and is_in_range and columns * samples.rows >= LEAST_TO_STAY_PACKED
  for row = 1, samples.rows do
    local offset = samples.offset + (row - 1) * columns * width
    local description = { samples.bytes, offset, columns, width, samples.big_endian, scale }
    rows[row] = stays_packed and packed_row(description) or core.private.unpack_row(description)
    if not is_in_range then
      for column = 1, columns do
        source.check_height(rows[row][column])
      end
    end
  end
  return rows
end
