-- Reads levels from Freedoom's WAD files.
local freedoom = {}

---@class bench.Level
---@field name string
---@field walls number[][] the one-sided lines, as {x1, y1, x2, y2}
---@field monsters number[][] {x, y, heading}
---@field items number[][] {x, y} of every other thing but the player's start

local FOLDER = os.getenv("DOOMWADDIR") or "/usr/share/games/doom"

local ENTRY_BYTES, THING_BYTES, LINE_BYTES, VERTEX_BYTES = 16, 10, 14, 4
-- How many entries after a level's name its lumps come.
local THINGS, LINES, VERTICES = 1, 2, 4
local NO_SIDE = 0xFFFF
local PLAYER_START = 1

local IS_MONSTER = {}
for kind in ("7 9 16 58 64 65 66 67 68 69 71 84 3001 3002 3003 3004 3005 3006"):gmatch("%d+") do
  IS_MONSTER[tonumber(kind)] = true
end

-- Offsets count from 0, as the format's do.
local function uint16(bytes, offset)
  local low, high = bytes:byte(offset + 1, offset + 2)
  return low + 256 * high
end

local function int16(bytes, offset)
  return (uint16(bytes, offset) + 32768) % 65536 - 32768
end

local function uint32(bytes, offset)
  return uint16(bytes, offset) + 65536 * uint16(bytes, offset + 2)
end

local function read_wad(level_name)
  local path = FOLDER .. (level_name:find("^MAP") and "/freedoom2.wad" or "/freedoom1.wad")
  local file, problem = io.open(path, "rb")
  if not file then
    error(problem .. " (install the freedoom package, or set DOOMWADDIR)", 0)
  end
  local wad = file:read("*a")
  file:close()
  if wad:sub(2, 4) ~= "WAD" then
    error(path .. " is not a WAD file", 0)
  end
  return wad
end

local function find_level(wad, name)
  for index = 0, uint32(wad, 4) - 1 do
    local entry = uint32(wad, 8) + index * ENTRY_BYTES
    local things = entry + THINGS * ENTRY_BYTES
    if
      wad:sub(entry + 9, entry + 16) == name .. ("\0"):rep(8 - #name)
      and wad:sub(things + 9, things + 14) == "THINGS"
    then
      return entry
    end
  end
  error(("no level '%s' (Freedoom has E1M1 to E4M9 and MAP01 to MAP32)"):format(name), 0)
end

---@param name string such as "E4M7" or "MAP12"
---@return bench.Level
function freedoom.load(name)
  local wad = read_wad(name)
  local marker = find_level(wad, name)
  local function lump(place)
    local entry = marker + place * ENTRY_BYTES
    local start = uint32(wad, entry)
    return wad:sub(start + 1, start + uint32(wad, entry + 4))
  end
  local things, lines, vertices = lump(THINGS), lump(LINES), lump(VERTICES)
  local level = { name = name, walls = {}, monsters = {}, items = {} }

  for line = 0, #lines - LINE_BYTES, LINE_BYTES do
    if uint16(lines, line + 12) == NO_SIDE then
      local a, b = uint16(lines, line) * VERTEX_BYTES, uint16(lines, line + 2) * VERTEX_BYTES
      table.insert(level.walls, {
        int16(vertices, a),
        int16(vertices, a + 2),
        int16(vertices, b),
        int16(vertices, b + 2),
      })
    end
  end

  for thing = 0, #things - THING_BYTES, THING_BYTES do
    local x, y, kind = int16(things, thing), int16(things, thing + 2), uint16(things, thing + 6)
    if IS_MONSTER[kind] then
      table.insert(level.monsters, { x, y, int16(things, thing + 4) % 360 })
    elseif kind ~= PLAYER_START then
      table.insert(level.items, { x, y })
    end
  end
  return level
end

return freedoom
