-- The file in which a run saves its figures: a row a line, as fields `name=value` with tabs between them.
local record = {}

---@class bench.Row a ratio, a limit, or the processor
---@field processor? string
---@field work? string
---@field level? string
---@field ours? string a side, or what a limit is on
---@field peer? string only a ratio has one
---@field peerless? true|string set if the "peer" is the module itself
---@field headline? true|string set if the chart starts with it
---@field value? number
---@field at_least? number
---@field aim? number
---@field at_most? number

local FIELDS =
  { "processor", "work", "level", "ours", "peer", "peerless", "headline", "value", "at_least", "aim", "at_most" }
local IS_NUMBER = { value = true, at_least = true, aim = true, at_most = true }

---@param path string
---@param row bench.Row
function record.append(path, row)
  local fields = {}
  for _, name in ipairs(FIELDS) do
    fields[#fields + 1] = row[name] and ("%s=%s"):format(name, row[name]) or nil
  end
  local file = assert(io.open(path, "a"))
  assert(file:write(table.concat(fields, "\t"), "\n"))
  assert(file:close())
end

---@param path string
---@return bench.Row[]
function record.read(path)
  local rows = {}
  for line in io.lines(path) do
    local row = {}
    for name, value in line:gmatch("([%w_]+)=([^\t]*)") do
      row[name] = IS_NUMBER[name] and tonumber(value) or value
    end
    rows[#rows + 1] = row
  end
  return rows
end

---@param row bench.Row
---@return boolean? met nil if the row has no target
function record.is_met(row)
  if row.at_least or row.at_most then
    return row.value >= (row.at_least or 0) and row.value <= (row.at_most or math.huge)
  end
end

return record
