local perception = require "perception"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local TMX = [[
<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../sets/é.tsx"/>
<layer name="walls" width="2" height="1"><data encoding="csv">
1,2147483650
</data></layer>
<objectgroup name="doors"><object id="4" template="door.tx" x="1.5" y="2">
<properties><property name="key" type="int" value="7"/></properties>
</object></objectgroup>
</map>
]]
local JSON = [[
{ "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
"tilesets": [{ "firstgid": 1, "source": "..\/sets\/é.tsx" }],
"layers": [{ "type": "tilelayer", "name": "walls", "width": 2, "height": 1, "data": [1, 2147483650] },
{ "type": "objectgroup", "name": "doors", "objects": [{ "template": "door.tx", "x": 1.5, "y": 2,
"properties": [{ "name": "key", "type": "int", "value": 7 }] }] }] }
]]
local LUA = [[
return { orientation = "orthogonal", tilewidth = 16, tileheight = 16,
tilesets = { { firstgid = 1, filename = "../sets/é.tsx" } },
layers = { { type = "tilelayer", name = "walls", width = 2, height = 1, encoding = "base64", data = "AQAAAAIAAIA=" },
{ type = "objectgroup", name = "doors", objects = { { name = "door(1)", x = 1.5, y = 2, width = 4, height = 1,
properties = { key = 7, shut = true } } } } } }
]]
local BESIDE = {
  ["sets/é.tsx"] = [[<tileset tilewidth="16" tileheight="16"><tile id="1"><objectgroup>
    <object x="2" y="4"><polygon points="0,0 8,0 0,8"/></object></objectgroup></tile></tileset>]],
  ["my maps/door.tx"] = [[<template><object name="door(1)" width="4" height="1"><properties>
    <property name="key" type="int" value="1"/><property name="shut" type="bool" value="true"/>
    </properties></object></template>]],
}
local EXPECTED = {
  {
    kind = "tiles",
    name = "walls",
    layer = "walls",
    data = {},
    position = { 0, 0, 0 },
    cells = { { true, false } },
    cell_size = 16,
  },
  { kind = "polygon", layer = "walls", data = {}, position = { 16, 0, 0 }, points = { 14, 4, 6, 4, 14, 12 } },
  {
    kind = "polygon",
    name = "door(1)",
    layer = "doors",
    data = { key = 7, shut = true },
    position = { 1.5, 2, 0 },
    points = { 0, 0, 4, 0, 4, 1, 0, 1 },
  },
}

-- The two tiles, and 4,000 zero bytes, as Python's zlib and gzip pack them.
local PACKED = { zlib = "eJxjZGBgYGJgaAAAAJgAhA==", gzip = "H4sIAAAAAAACA2NkYGBgYmBoAABclDnuCAAAAA==" }
local OVERLONG =
  { zlib = "eJztwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB", gzip = "H4sIAAAAAAACA+3BMQEAAADCoPVPbQwfoAAAAIC3Ab6TizqgDwAA" }

local function load_text(text, solid)
  local world = perception.world()
  local read = support.reader(setmetatable({ ["my maps/a"] = text }, { __index = BESIDE }))
  local obstacles, message = tiled.load(world, "my maps/a", { solid = solid or { "walls", "doors" }, read = read })
  assert.same(obstacles or {}, world:obstacles())
  return obstacles, message
end

local function with_data(data)
  return (TMX:gsub("<data.*</data>", data))
end

local function packed(compression, letters)
  return with_data(('<data encoding="base64" compression="%s">\n %s\n</data>'):format(compression, letters))
end

describe("Tiled's formats", function()
  local it = support.it_unless(support.lacks_libraries())

  it("give the same obstacles however the text is saved", function()
    for _, original in ipairs { TMX, JSON, LUA } do
      assert.same(EXPECTED, support.describe(load_text(original)))
      for _, text in ipairs(support.variants_of(original)) do
        assert.same(EXPECTED, support.describe(load_text(text)))
      end
    end
  end)

  it("give the same obstacles from each encoding", function()
    local as_elements = with_data('<data><tile gid="1"/><tile gid="2147483650"/></data>')
    for _, text in ipairs { packed("zlib", PACKED.zlib), packed("gzip", PACKED.gzip), as_elements } do
      assert.same(EXPECTED, support.describe(load_text(text)))
    end
  end)

  it("give the same tiles from a long list in JSON", function()
    local function long(last)
      return (JSON:gsub('"width": 2', '"width": 300'):gsub("1, 2147483650", ("1,\n 0, "):rep(149) .. "0, " .. last))
    end
    local cells = load_text(long "1")[1].cells[1]
    assert.same({ 300, true, false, false, true }, { #cells, cells[297], cells[298], cells[299], cells[300] })
    support.refused("'4294967296' is not a tile's number", load_text(long "4294967296"))
    support.refused("my maps/a:153: the JSON is broken", load_text((long("1"):gsub('"doors"', "doors"))))
  end)

  it("take a tile's collision shape from a template beside its tileset", function()
    local read = support.reader {
      ["a.tmx"] = TMX:gsub("%.%./sets/é", "sets/a"),
      ["sets/a.tsx"] = [[<tileset tilewidth="16" tileheight="16"><tile id="0"><objectgroup>
        <object template="box.tx" x="4" y="3"/></objectgroup></tile></tileset>]],
      ["sets/box.tx"] = '<template><object name="crate" width="8" height="2"/></template>',
    }
    local crate = assert(tiled.load(perception.world(), "a.tmx", { layers = "walls", read = read }))[1]
    assert.same({ "crate", { 4, 3, 12, 3, 12, 5, 4, 5 } }, { crate.name, support.corners(crate) })
  end)

  it("give the same lists as properties", function()
    for _, text in ipairs {
      (
        TMX:gsub(
          'type="int" value="7"/>',
          [[type="list"> <item type="int" value="1"/> <item value="a"/>
        <item type="object" value="4"/> <item type="list"/> <item type="class"><properties>
        <property name="in" type="list"><item type="bool" value="false"/></property></properties></item></property>]]
        )
      ),
      (JSON:gsub(
        '"int", "value": 7',
        [["list", "value": [{ "type": "int", "value": 1 },
        { "type": "string", "value": "a" }, { "type": "object", "value": 4 }, { "type": "list", "value": [] },
        { "type": "class", "value": { "in": [{ "type": "bool", "value": false }] } }] ]]
      )),
      (LUA:gsub("key = 7", 'key = { 1, "a", { id = 4 }, {}, { ["in"] = { false } } }')),
    } do
      assert.same({ 1, "a", 4, {}, { ["in"] = { false } } }, load_text(text)[3].data.key)
    end
  end)

  it("refuse a null where it would change a shape, and take it for nothing elsewhere", function()
    support.refused("'x' must be a number, not null", load_text((JSON:gsub("1%.5", "null"))))
    support.refused("'height' must be a number, not null", load_text((JSON:gsub('"x"', '"height": null, "x"'))))
    support.refused("but holds null", load_text((JSON:gsub('"objects": %[', "%0null, "))))
    support.refused("null is not a tile's number", load_text((JSON:gsub("2147483650", "null"))))
    local nulls = '"chunks": null, "encoding": null, "properties": null, %0'
    assert.same(EXPECTED, support.describe(load_text((JSON:gsub('"data"', nulls)))))
  end)

  it("refuse a layer of an unknown type", function()
    support.refused("layer 'walls': its 'type' is 'Tilelayer'", load_text((JSON:gsub("tilelayer", "Tilelayer"))))
  end)

  it("refuse groups that are nested without end", function()
    local map = { orientation = "orthogonal", tilewidth = 1, tileheight = 1, type = "group" }
    map.layers = { map }
    support.refused("the map: it is nested too deeply", tiled.load(perception.world(), map))
  end)

  it("name a decimal comma", function()
    for _, text in ipairs { TMX, JSON, LUA } do
      support.refused("decimal comma", load_text((text:gsub("1%.5", "1,5"))))
    end
  end)

  it("name what is unsupported or broken, and add nothing", function()
    support.refused("no layer 'wals' (did you mean 'walls'?); the map has 'walls', 'doors'", load_text(TMX, "wals"))
    support.refused("the map is 'oblique'", load_text((TMX:gsub("orthogonal", "oblique"))))
    support.refused("layer 'walls': 'zstd' compression is not supported", load_text(packed("zstd", "AAAA")))
    support.refused("damaged", load_text(packed("zlib", PACKED.zlib:sub(1, 12))))
    support.refused("not valid base64", load_text(packed("zlib", "A?")))
    support.refused("should hold 2 tiles, but has 1", load_text(with_data('<data encoding="csv">1</data>')))
    support.refused("tileset sets/gone.tsx: no such file", load_text((TMX:gsub("é", "gone"))))
    support.refused("object 4: template my maps/gone.tx: no such", load_text((TMX:gsub("door%.", "gone."))))
    support.refused("my maps/a:10: the XML is broken", load_text((TMX:gsub("</map>", "</mop>"))))
    support.refused("the JSON is broken", load_text(JSON:sub(1, -9)))
    support.refused("not a map", load_text(BESIDE["sets/é.tsx"]))
  end)

  it("refuse sizes over the limits, and compression that holds too much", function()
    support.refused("over the limit", load_text((TMX:gsub('"2" height="1"', '"90000" height="90000"'))))
    for compression, letters in pairs(OVERLONG) do
      support.refused("more than its size allows", load_text(packed(compression, letters)))
    end
  end)

  it("never raise an error, whichever byte is missing", function()
    for _, text in ipairs { TMX, JSON, LUA } do
      for i = 1, #text do
        local obstacles, message = load_text(text:sub(1, i - 1) .. text:sub(i + 1))
        assert.is_truthy(obstacles or message:find("^my maps/a:"))
      end
    end
  end)

  it("take only data from a Lua export", function()
    support.refused("bytecode", load_text(string.dump(load_text)))
    support.refused("not the plain table", load_text("return { os.time }"))
    support.refused("not the plain table", load_text("return { (function() while true do end end)() }"))
    support.refused("not a file of Tiled's", load_text("while true do end return {}"))
  end)

  it("name a missing library, and how to get it", function()
    for module, case in pairs {
      dkjson = { JSON, "luarocks install dkjson" },
      lxp = { TMX, "luarocks install luaexpat" },
      zlib = { packed("zlib", PACKED.zlib), "luarocks install lua-zlib" },
    } do
      local loaded = package.loaded[module]
      package.loaded[module], package.preload[module] = nil, error
      local obstacles, message = load_text(case[1])
      package.loaded[module], package.preload[module] = loaded, nil
      support.refused(case[2], obstacles, message)
    end
  end)
end)
