-- Generates large level files from a fixed seed.
local base64 = require "spec.support.base64"

local large_files = {}

local MESH_CELLS, RAW_SIDE, MAP_SIDE = 500, 4097, 1024

local function height_at(column, row)
  return math.sin(column / 31 + row / 47) * math.cos(row / 23)
end

---Hills of 500,000 triangles.
---@param file file*
---@param as_quads boolean with texture coordinates and normals, as a modelling program exports them
local function write_obj(file, as_quads)
  for row = 0, MESH_CELLS do
    for column = 0, MESH_CELLS do
      file:write(("v %.6f %.6f %.6f\n"):format(column * 0.7, row * 0.7, 20 * height_at(column, row)))
      if as_quads then
        file:write(("vt %.6f %.6f\nvn 0.0000 0.0000 1.0000\n"):format(column / MESH_CELLS, row / MESH_CELLS))
      end
    end
  end
  for row = 0, MESH_CELLS - 1 do
    for column = 1, MESH_CELLS do
      local a = row * (MESH_CELLS + 1) + column
      local b, c, d = a + 1, a + MESH_CELLS + 2, a + MESH_CELLS + 1
      if as_quads then
        file:write("f", (" %d/%d/%d"):rep(4):format(a, a, a, b, b, b, c, c, c, d, d, d), "\n")
      else
        file:write(("f %d %d %d\nf %d %d %d\n"):format(a, b, c, a, c, d))
      end
    end
  end
end

large_files["triangles.obj"] = function(file)
  write_obj(file, false)
end

large_files["quads.obj"] = function(file)
  write_obj(file, true)
end

large_files["hills.raw"] = function(file)
  local samples = {}
  for column = 1, 2 * RAW_SIDE do
    local sample = math.floor(32768 + 30000 * height_at(column, column))
    samples[column] = string.char(sample % 256, math.floor(sample / 256))
  end
  local strip = table.concat(samples)
  for row = 0, RAW_SIDE - 1 do
    file:write(strip:sub(2 * row + 1, 2 * (row + RAW_SIDE)))
  end
end

---Three tiles in ten are walls (2), whose collision shape is the whole tile. The others are floor (1).
---@return integer[]
local function tiles()
  local gids, state = {}, 1
  for index = 1, MAP_SIDE * MAP_SIDE do
    state = state * 16807 % 2147483647
    gids[index] = state % 10 < 3 and 2 or 1
  end
  return gids
end

local TMX = [[
<map orientation="orthogonal" width="SIDE" height="SIDE" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="1"><objectgroup>
<object x="0" y="0" width="16" height="16"/></objectgroup></tile></tileset>
<layer name="level" width="SIDE" height="SIDE"><data encoding="%s">%s</data></layer></map>
]]
local JSON = [[
{ "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
"tilesets": [{ "firstgid": 1, "tilewidth": 16, "tileheight": 16,
"tiles": [{ "id": 1, "objectgroup": { "objects": [{ "x": 0, "y": 0, "width": 16, "height": 16 }] } }] }],
"layers": [{ "type": "tilelayer", "name": "level", "width": SIDE, "height": SIDE, "data": [%s] }] }
]]

large_files["csv.tmx"] = function(file)
  file:write(TMX:gsub("SIDE", MAP_SIDE):format("csv", table.concat(tiles(), ",")))
end

large_files["base64.tmx"] = function(file)
  local bytes = table.concat(tiles()):gsub(".", { ["1"] = "\1\0\0\0", ["2"] = "\2\0\0\0" })
  file:write(TMX:gsub("SIDE", MAP_SIDE):format("base64", base64(bytes)))
end

large_files["map.json"] = function(file)
  file:write(JSON:gsub("SIDE", MAP_SIDE):format(table.concat(tiles(), ", ")))
end

return large_files
