-- Works out every obstacle of a Tiled map, without touching a world.
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

local ADD_LAYER = {
  tilelayer = require "perception.internal.tiled.tile_layer",
  objectgroup = require "perception.internal.tiled.object_layer",
}

local MAX_OBSTACLES = 4e6

---An obstacle that has not been added yet. `world["add_" .. kind]` takes the fields, and x and y are its position on
---the ground.
---@alias perception.TiledPiece { kind: string, x: number, y: number, fields: table }

---What a layer needs in order to add its obstacles. The last arguments of `add` are tables of properties, which are
---merged into `data`.
---@class perception.TiledOutput
---@field merge boolean
---@field solid_property string?
---@field has_solid_property fun(properties: table<string, any>): boolean
---@field check_room fun(count: integer) refuses the map unless this many more pieces fit
---@field add fun(piece: perception.TiledPiece, layer: perception.TiledLayer, name: string?, ...: table)

---@param map perception.TiledMap
---@param options perception.TiledOptions
---@return perception.TiledPiece[]
return function(map, options)
  local pieces = {}
  local function check_room(count)
    if #pieces + count > MAX_OBSTACLES then
      source.refuse("the map is over the limit of 4,000,000 obstacles; split it, or try 'merge' or 'layers'")
    end
  end
  ---@type perception.TiledOutput
  local output = {
    merge = options.merge == true,
    solid_property = options.solid_property,
    -- Properties had no types before Tiled 0.16, and many tilesets still hold the text.
    has_solid_property = function(properties)
      local value = properties[options.solid_property]
      return value == true or type(value) == "string" and value:lower() == "true"
    end,
    check_room = check_room,
    add = function(piece, layer, name, ...)
      check_room(1)
      piece.fields.layer, piece.fields.name, piece.fields.data = layer.name, name, values.merged(...)
      pieces[#pieces + 1] = piece
    end,
  }

  map.tilesets() -- read now, so that a broken tileset is not blamed on a layer
  for _, layer in ipairs(map.layers) do
    local add_layer = ADD_LAYER[layer.given.type]
    if add_layer then
      source.within("layer " .. source.quote(layer.name or ""), add_layer, map, layer, output)
    end
  end
  return pieces
end
