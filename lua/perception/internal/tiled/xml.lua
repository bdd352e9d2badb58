-- Turns Tiled's XML (a map, tileset or template) into the tables that its JSON would give. Numbers stay as text.
local dependency = require "perception.internal.tiled.dependency"
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

---@param part table
---@param field string
---@param item any
local function append(part, field, item)
  local list = values.table(part, field)
  part[field], list[#list + 1] = list, item
end

-- Each puts a finished element into its parent, given its text and the two tags. Other elements are dropped.
---@type table<string, fun(parent: table, element: table, text: string, tag: string, parent_tag: string)>
local ATTACH = {}

function ATTACH.layer(parent, layer, _, tag, parent_tag)
  layer.type = tag == "layer" and "tilelayer" or tag
  if parent_tag == "tile" then
    parent.objectgroup = layer
  else
    append(parent, "layers", layer)
  end
end
ATTACH.objectgroup, ATTACH.group, ATTACH.imagelayer = ATTACH.layer, ATTACH.layer, ATTACH.layer

function ATTACH.tileset(parent, tileset, _, tag, parent_tag)
  if parent_tag == "template" then
    parent[tag] = tileset
  else
    append(parent, tag .. "s", tileset)
  end
end
ATTACH.object = ATTACH.tileset

function ATTACH.tile(parent, tile, _, _, parent_tag)
  if parent_tag == "tileset" then
    append(parent, "tiles", tile)
  else
    append(parent, "gids", tile.gid or 0)
  end
end

function ATTACH.data(layer, data, text)
  layer.encoding, layer.compression, layer.chunks = data.encoding, data.compression, data.chunks
  layer.data = data.gids or text
end

function ATTACH.chunk(data, chunk, text)
  chunk.data = chunk.gids or text
  append(data, "chunks", chunk)
end

function ATTACH.image(parent, image)
  parent.imagewidth, parent.imageheight = image.width, image.height
end

function ATTACH.tileoffset(parent, element, _, tag)
  parent[tag] = element
end
for tag in ("grid ellipse capsule point text"):gmatch "%a+" do
  ATTACH[tag] = ATTACH.tileoffset
end

function ATTACH.polygon(object, element, _, tag)
  object[tag] = {}
  for pair in (values.text(element, "points") or ""):gmatch "%S+" do
    local x, y = pair:match "^([^,]*),([^,]*)$"
    if not x then
      source.refuse("the point %s is not x,y; write numbers with a point, not a decimal comma", source.quote(pair))
    end
    append(object, tag, { x = x, y = y })
  end
end
ATTACH.polyline = ATTACH.polygon

function ATTACH.properties(parent, element)
  parent.properties = element.list
end

---@param element table a property, or an item of a list
---@param text string
---@return any
local function value_of(element, text)
  local kind, value = element.type, element.value or text
  if kind == "int" or kind == "float" or kind == "object" then
    local place = element.name and "property " .. source.quote(element.name) or "an item of a list"
    return tonumber(value) or source.refuse("%s: %s", place, source.why_no_number(value))
  elseif kind == "bool" then
    return tostring(value):lower() == "true" or value == "1"
  elseif kind == "list" then
    return values.table(element, "items")
  elseif kind ~= "class" then
    return value
  end
  local members = {}
  for _, member in ipairs(values.list(element, "properties")) do
    members[values.text(member, "name") or ""] = member.value
  end
  return members
end

function ATTACH.property(properties, property, text)
  append(properties, "list", { name = property.name, value = value_of(property, text) })
end

function ATTACH.item(list, item, text)
  append(list, "items", { type = values.text(item, "type") or "string", value = value_of(item, text) })
end

---@param text string
---@return table root whose `type` is its tag
return function(text)
  local open, root = {}, {}
  local callbacks = {}
  function callbacks.StartElement(_, tag, attributes)
    for index = #attributes, 1, -1 do -- LuaExpat also lists the names
      attributes[index] = nil
    end
    open[#open + 1] = { tag = tag, fields = attributes }
  end
  function callbacks.CharacterData(_, piece)
    table.insert(open[#open], piece)
  end
  -- LuaExpat keeps only errors that are strings, so elements are attached after it has finished.
  local finished = {}
  function callbacks.EndElement()
    local element = table.remove(open)
    finished[#finished + 1], element.parent = element, open[#open]
  end

  local parser = dependency("lxp").new(callbacks)
  local blank = text:match "^%s*"
  local ok, message, line = parser:parse(text:sub(#blank + 1))
  if ok then
    ok, message, line = parser:parse()
  end
  if not ok then
    source.refuse(
      "%d: the XML is broken (%s); save it again from Tiled",
      line + source.line_at(blank, #blank + 1) - 1,
      message
    )
  end
  parser:close()

  for _, element in ipairs(finished) do
    local parent, attach = element.parent, ATTACH[element.tag]
    if not parent then
      root = element.fields
      root.type = element.tag
    elseif attach then
      attach(parent.fields, element.fields, table.concat(element), element.tag, parent.tag)
    end
  end
  return root
end
