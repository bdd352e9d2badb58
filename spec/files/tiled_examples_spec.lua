-- The maps that come with Tiled, against Tiled's own exports of them.
local perception = require "perception"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local EXAMPLES = "/usr/share/doc/tiled/examples"

local function export(path, format)
  local command = "QT_QPA_PLATFORM=offscreen tiled --export-map %s '%s' '%s.%s' 2>&1"
  support.output_of(command:format(format, path, path, format))
  return path .. "." .. format
end

local function attribute(tag, name)
  return tag:match("%s" .. name .. '="([^"]*)"')
end

-- Holds each grid against the layer's CSV export, where -1 is an empty cell. Returns how many layers have tiles.
local function check_tile_layers(path, text, obstacles)
  local names, count = {}, 0
  for tag in text:gmatch("<layer [^>]*>") do
    names[#names + 1] = attribute(tag, "name")
  end
  local single = names[1] and export(path, "csv")
  for index, name in ipairs(names) do
    local csv, cells = support.contents(#names == 1 and single or ("%s_%s.csv"):format(path, name)), {}
    for line in csv:gmatch("[^\r\n]+") do
      local row = {}
      for id in line:gmatch("[^,]+") do
        row[#row + 1] = id ~= "-1"
      end
      cells[#cells + 1] = row
    end
    if csv:gsub("%-1%f[%D]", ""):find("%d") then
      count = count + 1
      assert.same({ 0, 0, 0 }, obstacles[count].position)
      assert.equal(tonumber(attribute(text, "tilewidth")), obstacles[count].cell_size)
      -- Of two layers with one name, Tiled's CSV keeps the later.
      if names[index + 1] ~= name then
        assert.same(cells, obstacles[count].cells)
      end
    end
  end
  return count
end

-- Reads the objects from the Lua export with its templates resolved, and works out their middles by trigonometry.
local function check_objects(path, obstacles, count)
  for _, layer in ipairs(dofile(path).layers) do
    for _, object in ipairs(layer.objects or {}) do
      local points = object.polygon or object.polyline
      if points or object.width > 0 then
        count = count + 1
        local x, y = object.width / 2, object.gid and -object.height / 2 or object.height / 2
        for _, point in ipairs(points or {}) do
          x, y = x + point.x / #points, y + point.y / #points
        end
        local cos, sin = math.cos(math.rad(object.rotation)), math.sin(math.rad(object.rotation))
        local found, corners = obstacles[count], obstacles[count].points or { 0, 0 }
        local found_x, found_y = found.position[1], found.position[2]
        for i = 1, #corners, 2 do
          found_x, found_y = found_x + 2 * corners[i] / #corners, found_y + 2 * corners[i + 1] / #corners
        end
        assert.near(object.x + x * cos - y * sin, found_x, 1e-9)
        assert.near(object.y + x * sin + y * cos, found_y, 1e-9)
        assert.equal(object.name, found.name or "")
      end
    end
  end
  return count
end

local function check_map(path, text)
  local solid = {}
  for tag, rest in text:gmatch("<(%a+)( [^>]*)>") do
    solid[#solid + 1] = (tag == "layer" or tag == "objectgroup") and attribute(rest, "name") or nil
  end
  local function obstacles_of(file)
    return support.describe(tiled.load(perception.world(), file, { solid = solid }))
  end
  local obstacles = obstacles_of(path)
  assert.same(obstacles, obstacles_of(export(path, "json")), path)
  assert.same(obstacles, obstacles_of(export(path, "lua")), path)
  if attribute(text, "orientation") == "orthogonal" then
    assert.equal(check_objects(path .. ".lua", obstacles, check_tile_layers(path, text, obstacles)), #obstacles, path)
  else
    assert.is_true(#obstacles > 0, path) -- tiled_rendering_spec.lua checks where they are
  end
  local objects = assert(tiled.objects(path))
  assert.equal(select(2, text:gsub("<object ", "")), #objects, path)
  assert.same(objects, tiled.objects(path .. ".json"), path)
  assert.same(objects, tiled.objects(path .. ".lua"), path)
end

describe("Tiled's example maps", function()
  local it = support.it_unless(
    support.lacks_libraries()
      or support.lacks_program("tiled")
      or support.lacks_file(EXAMPLES .. "/desert.tmx", "tiled")
  )

  it("give the same obstacles and objects from TMX, JSON and Lua", function()
    support.in_folder(function(folder)
      local copy, count = folder .. "/cartes d’été", 0
      local command = "cp -RL %s '%s' && gunzip -r '%s' && find '%s' -name '*.tmx'"
      for path in support.output_of(command:format(EXAMPLES, copy, copy, copy)):gmatch("[^\n]+") do
        check_map(path, support.contents(path))
        count = count + 1
      end
      assert.is_true(count >= 21)
    end)
  end)
end)
