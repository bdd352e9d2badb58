-- The objects of a map's object layers, with their templates and tiles looked up.
local core = require "perception.core"
local projection = require "perception.internal.tiled.projection"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local tilesets = require "perception.internal.tiled.tilesets"
local values = require "perception.internal.tiled.values"
local with_template = require "perception.internal.tiled.templates"

local objects = {}

---@class perception.PlacedObject
---@field id integer
---@field given table with what it takes from its template
---@field properties table<string, any> its own and its template's
---@field cell perception.Cell? of a tile object
---@field x number its anchor on the ground
---@field y number
---@field rotation number on the screen
---@field width number
---@field height number

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param given table
---@param id integer
---@return perception.PlacedObject
local function place(map, layer, given, id)
  local object, properties, template_path = with_template(given, map.path, map.open)
  local width, height, cell = values.number(object, "width", 0), values.number(object, "height", 0), nil
  if object.gid then
    cell = tilesets.cell(map.tilesets(not given.gid and template_path or nil), values.number(object, "gid"))
  end
  return {
    id = id,
    given = object,
    properties = properties,
    cell = cell,
    x = layer.x + values.number(object, "x", 0),
    y = layer.y + values.number(object, "y", 0),
    rotation = values.number(object, "rotation", 0),
    width = cell and width == 0 and cell.tile.width or width,
    height = cell and height == 0 and cell.tile.height or height,
  }
end

---A refusal names the object that was being visited.
---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param visit fun(object: perception.PlacedObject)
function objects.each(map, layer, visit)
  local function visit_given(given, id)
    visit(place(map, layer, given, id))
  end
  for index, given in ipairs(values.list(layer.given, "objects")) do
    local id = values.number(given, "id", layer.objects_before + index) -- as Tiled numbers those of an old map
    source.within(("object %.14g"):format(id), visit_given, given, id)
  end
end

---@param x number
---@param y number
---@return perception.Vec
local function point_at(x, y)
  if not (source.number(x) and source.number(y)) then
    source.refuse("it reaches past the limit of 1e12")
  end
  return core.vec(x, y)
end

---The direction on the ground of the object's own x axis, within half a turn of its rotation.
---@param layout perception.TiledLayout
---@param rotation number
---@return number
local function heading_of(layout, rotation)
  if layout.to_ground == projection.FLAT.to_ground or rotation % 180 == 0 then
    return rotation
  end
  local axis = projection.turned(layout, { kind = "wall", points = { 1, 0 } }, rotation).points
  return rotation + core.bearing({ 0, 0 }, core.direction(rotation), point_at(axis[1], axis[2]))
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param object perception.PlacedObject
---@return perception.TiledObject
local function describe(map, layer, object)
  local given, tile, points = object.given, object.cell and object.cell.tile, nil
  if given.polygon or given.polyline then
    local flat =
      projection.turned(map.layout, { kind = "wall", points = shapes.points_of(given) }, object.rotation).points
    points = {}
    for i = 1, #flat, 2 do
      points[#points + 1] = point_at(object.x + flat[i], object.y + flat[i + 1])
    end
  end
  return {
    id = object.id,
    name = values.text(given, "name"),
    class = values.class(given) or tile and tile.class,
    layer = layer.name,
    position = point_at(object.x, object.y),
    heading = heading_of(map.layout, object.rotation),
    size = point_at(object.width, object.height),
    points = points,
    data = values.merged(tile and tile.properties or {}, object.properties),
  }
end

---@param map perception.TiledMap
---@return perception.TiledObject[]
function objects.list(map)
  local list = {}
  for _, layer in ipairs(map.layers) do
    if layer.given.type == "objectgroup" then
      source.within("layer " .. source.quote(layer.name or ""), objects.each, map, layer, function(object)
        list[#list + 1] = describe(map, layer, object)
      end)
    end
  end
  return list
end

return objects
