-- What every reader of files shares: getting the bytes, reading numbers, and giving up with a message.
local source = {}

---@alias perception.Read fun(path: string): string?, any

-- The core's limits, known here so that a file is refused before memory is spent on it.
local MAX_COORDINATE, MAX_CELLS, MAX_SIDE = 1e12, 7e7, 1e6
source.MAX_CELLS = MAX_CELLS

local Refusal = {}

---Gives up on the file. `source.attempt` turns this into nil and a message.
---@param format string
---@param ... any
---@return any never
function source.refuse(format, ...)
  error(setmetatable({ message = format:format(...) }, Refusal))
end

---@param place string put before the message of a refusal
---@param work function
---@param ... any
---@return any result
---@return string? message
function source.attempt(place, work, ...)
  local ok, result = pcall(work, ...)
  if ok then
    return result
  elseif type(result) == "string" and result:find "stack overflow" then
    return nil, place .. ": it is nested too deeply, or holds itself"
  elseif getmetatable(result) ~= Refusal then
    error(result, 0)
  end
  return nil, place .. (result.message:find "^%d+: " and ":" or ": ") .. result.message
end

---As `attempt`, but the refusal goes on up.
---@param place string
---@param work function
---@param ... any
---@return any
function source.within(place, work, ...)
  local result, message = source.attempt(place, work, ...)
  if message then
    source.refuse("%s", message)
  end
  return result
end

---@param path string
---@return string? bytes
---@return string? message
local function read_from_disk(path)
  if not (io and io.open) then
    return nil, "this Lua has no io library; pass a 'read' function"
  end
  local file, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local bytes, problem = file:read("*a")
  file:close()
  return bytes, problem
end

---@param path string
---@param read? perception.Read
---@return string
function source.bytes(path, read)
  local ok, bytes, message = pcall(read or read_from_disk, path)
  if not ok or type(bytes) ~= "string" then
    message = tostring(not ok and bytes or message or "the file cannot be read")
    source.refuse("%s", message:sub(1, #path + 2) == path .. ": " and message:sub(#path + 3) or message)
  end
  return bytes --[[@as string]]
end

---@param bytes string
---@return string text with no byte-order mark, and "\n" for every line end
function source.text(bytes)
  local start = bytes:sub(1, 4)
  if bytes:find "^\27" or bytes:find "^\239\187\191\27" then
    source.refuse("1: this is compiled bytecode; give the file as text")
  elseif start:find "^\255\254" or start:find "^\254\255" or start:find("\0", 1, true) then
    local encoding = start:find("\0\0", 1, true) and "UTF-32" or "UTF-16"
    source.refuse("1: the file is saved as %s; save it as UTF-8", encoding)
  end
  local text = start:find "^\239\187\191" and bytes:sub(4) or bytes
  return text:find("\r", 1, true) and (text:gsub("\r\n?", "\n")) or text
end

---@param text string
---@param position integer
---@return integer
function source.line_at(text, position)
  return select(2, text:sub(1, position - 1):gsub("\n", "")) + 1
end

---The path of a file that another one names. Dots are resolved, since archives such as LÖVE's refuse them.
---@param file string
---@param name string
---@return string
function source.beside(file, name)
  if name:find "^[/\\]" or name:find "^%a:" then
    return name
  end
  local folder = file:match "^.*[/\\]" or ""
  while name:find "^%.%.?[/\\]" do
    local dots, rest = name:match "^(%.+).(.*)"
    local parent, last = folder:match "^(.-)([^/\\]+)[/\\]$"
    if dots == ".." and (not last or last:find "^%.%.?$" or last:find ":$") then
      break
    end
    folder, name = dots == ".." and parent or folder, rest
  end
  return folder .. name
end

---A short, printable form of something in a file.
---@param value any
---@return string
function source.quote(value)
  local text = type(value) == "table" and "a table" or tostring(value)
  return "'" .. (#text > 40 and text:sub(1, 40):gsub("[\128-\255]+$", "") .. "..." or text):gsub("%c", "?") .. "'"
end

---@param value any a number, or its decimal text
---@return number? number nil unless a world can hold it
function source.number(value)
  local number = tonumber(value)
  if number and number >= -MAX_COORDINATE and number <= MAX_COORDINATE then
    return (number == value or not value:find "[xX]") and number or nil
  end
end

---Why `source.number` gave nil.
---@param value any
---@return string
function source.why_no_number(value)
  local text, reason = tostring(value), " is not a number"
  if text:find "^[-+]?[%d.]*,%d+[eE]?[-+]?%d*$" then
    reason = " has a decimal comma; write numbers with a point and no separators, as in 1.5"
  elseif text:find "%d[,;]" then
    reason = " is not a number; put spaces between numbers, not commas or semicolons, and use no decimal comma"
  elseif math.abs(tonumber(text) or 0) > MAX_COORDINATE then
    reason = " is over the limit of 1e12"
  end
  return source.quote(value) .. reason
end

---@param height number a sample times the `scale`
---@return number height
function source.check_height(height)
  return source.number(height) or source.refuse("'scale' takes a height over the limit of 1e12")
end

---@param columns number
---@param rows number
---@param least integer on a side
function source.check_grid(columns, rows, least)
  if columns % 1 ~= 0 or rows % 1 ~= 0 or columns < least or rows < least then
    source.refuse("the size is %.14g by %.14g, but each must be a whole number, at least %d", columns, rows, least)
  elseif columns > MAX_SIDE or rows > MAX_SIDE or columns * rows > MAX_CELLS then
    local message = "%.14g by %.14g is over the limit of 70,000,000 cells, and 1,000,000 on a side; split or shrink it"
    source.refuse(message, columns, rows)
  end
end

return source
