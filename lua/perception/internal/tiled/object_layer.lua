-- What an object layer adds: its tile objects' collision shapes and, if it is solid, all its other objects.
local objects = require "perception.internal.tiled.objects"
local projection = require "perception.internal.tiled.projection"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local tilesets = require "perception.internal.tiled.tilesets"
local values = require "perception.internal.tiled.values"

---A tile object's image stands upright on the screen, even in an isometric map.
---@param layout perception.TiledLayout
---@param object perception.PlacedObject
---@param is_solid boolean
---@return perception.Collider[] parts on the ground, about its anchor
local function parts_of_tile_object(layout, object, is_solid)
  local cell, width, height, parts = assert(object.cell), object.width, object.height, {}
  local tile, anchor = cell.tile, tilesets.anchor(cell.set, layout)
  local colliders = tile.colliders
  if is_solid and not colliders[1] then
    colliders = { { shape = assert(shapes.rectangle(tile.width, tile.height)), properties = {} } }
  end
  for index, collider in ipairs(colliders) do
    local drawn = tilesets.drawn(cell, collider.shape, width, height, layout)
    drawn = shapes.placed(drawn, 0, -anchor[1] * width, (1 - anchor[2]) * height)
    parts[index] = {
      shape = shapes.moved(shapes.placed(drawn, object.rotation, 0, 0), layout.to_ground),
      name = collider.name,
      properties = values.merged(tile.properties, collider.properties),
    }
  end
  return parts
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param output perception.TiledOutput
return function(map, layer, output)
  objects.each(map, layer, function(object)
    local parts = {}
    if object.cell then
      local is_solid = layer.is_solid
        or output.has_solid_property(values.merged(object.cell.tile.properties, object.properties))
      parts = parts_of_tile_object(map.layout, object, is_solid)
    elseif layer.is_solid and object.given.gid then
      source.refuse("its tile is missing; add the tile's tileset to the map, and save it again")
    elseif layer.is_solid then
      local shape = shapes.of_object(object.given)
      parts[1] = shape and { shape = projection.turned(map.layout, shape, object.rotation), properties = {} }
    end
    for _, part in ipairs(parts) do
      local name = values.text(object.given, "name") or part.name
      output.add(shapes.piece(part.shape, object.x, object.y), layer, name, part.properties, object.properties)
    end
  end)
end
