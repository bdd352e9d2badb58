-- Small files that between them use all that each reader understands, by path.
local base64 = require "spec.support.base64"
local zlib = require "zlib"

local TILES = "\1\0\0\0\2\0\0\128\0\0\0\0\1\0\0\0"
local PACKINGS = { ZEROS = ("0, "):rep(70), PLAIN = base64(TILES), PACKED = base64((zlib.deflate()(TILES, "finish"))) }

local samples = {}

samples["map.tmx"] = [[
<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" infinite="0">
<tileset firstgid="1" source="set.tsx"/>
<tileset firstgid="9" tilewidth="8" tileheight="8" tilecount="1">
<tile id="0"><image width="8" height="4"/></tile></tileset>
<group name="walls" offsetx="3" offsety="-1.5">
<layer name="a" width="2" height="2"><data encoding="csv">1,2147483650,
0,1</data></layer>
<layer name="b" width="2" height="2"><data encoding="base64" compression="zlib">PACKED</data></layer>
<layer name="c" width="2" height="1"><data><tile gid="1"/><tile/></data></layer>
<layer name="d" width="2" height="2"><data encoding="base64"><chunk x="-2" y="64" width="2" height="2">PLAIN</chunk>
</data></layer>
<objectgroup name="things">
<object id="1" template="door.tx" x="1.5" y="2"><properties><property name="key" type="int" value="7"/>
<property name="lock" type="class"><properties><property name="shut" type="bool" value="true"/></properties></property>
</properties></object>
<object id="2" x="4" y="4" width="6" height="3" rotation="30"><ellipse/></object>
<object id="3" x="9" y="9"><polyline points="0,0 4,1 5,7"/></object>
<object id="4" gid="9" x="20" y="20" width="16" height="8"/>
</objectgroup>
</group>
</map>
]]

samples["set.tsx"] = [[
<tileset tilewidth="16" tileheight="16" tilecount="4" objectalignment="center"><tileoffset x="1" y="2"/>
<tile id="1"><properties><property name="opacity" type="float" value="0.5"/></properties><objectgroup>
<object x="2" y="4"><polygon points="0,0 8,0 0,8"/></object>
<object x="1" y="1" width="4" height="4"><ellipse/></object>
</objectgroup></tile></tileset>
]]

samples["door.tx"] = [[
<template><tileset firstgid="1" source="set.tsx"/><object name="door" gid="2" width="4" height="1"/></template>
]]

samples["map.json"] = [[
{ "orientation": "orthogonal", "tilewidth": 16, "tileheight": 8, "infinite": false,
"tilesets": [{ "firstgid": 1, "tilewidth": 16, "tileheight": 16, "tilecount": 4, "tileoffset": { "x": 1, "y": 2 },
"tiles": [{ "id": 1, "objectgroup": { "objects": [{ "x": 1, "y": 1, "width": 4, "height": 2 }] } }] }],
"layers": [{ "type": "group", "name": "walls", "offsetx": 2, "layers": [
{ "type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [1, 2147483650] },
{ "type": "tilelayer", "encoding": "base64", "compression": "zlib",
"chunks": [{ "x": 0, "y": -16, "width": 2, "height": 2, "data": "PACKED" }] },
{ "type": "objectgroup", "name": "things", "objects": [
{ "id": 1, "template": "door.tx", "x": 1.5, "y": 2, "properties": [{ "name": "key", "type": "int", "value": 7 }] },
{ "id": 2, "x": 3, "y": 3, "width": 5, "height": 5, "ellipse": true },
{ "id": 3, "rotation": 45, "polygon": [{ "x": 0, "y": 0 }, { "x": 4, "y": 0 }, { "x": 0, "y": 3 }] }] }] }] }
]]

samples["map.lua"] = [[
return { orientation = "orthogonal", tilewidth = 16, tileheight = 16,
tilesets = { { firstgid = 1, filename = "set.tsx" } },
layers = { { type = "group", name = "walls", layers = {
{ type = "tilelayer", name = "a", width = 2, height = 2, encoding = "base64", data = "PLAIN" },
{ type = "tilelayer", name = "b", width = 2, height = 1, encoding = "lua", data = { 1, 2 }, properties = {} },
{ type = "objectgroup", name = "things", objects = {
{ id = 1, name = "door", shape = "rectangle", x = 1.5, y = 2, width = 4, height = 1,
properties = { ["key"] = 7, ["owner"] = { id = 2 } } },
{ id = 2, shape = "polyline", x = 0, y = 0, polyline = { { x = 0, y = 0 }, { x = 3, y = 4 } } } } } } } } }
]]

samples["isometric.tmx"] = [[
<map orientation="isometric" width="2" height="2" tilewidth="32" tileheight="16">
<tileset firstgid="1" tilewidth="32" tileheight="40"><grid orientation="isometric" width="32" height="16"/>
<tile id="0" type="rock"><properties><property name="hard" type="bool" value="true"/></properties></tile>
<tile id="1"><objectgroup><object template="shape.tx" x="0" y="0"/>
<object x="9" y="2" width="9" height="4" rotation="10"><ellipse/></object></objectgroup></tile></tileset>
<layer name="walls" width="2" height="2" offsetx="4"><data encoding="csv">1,2,0,2147483650</data></layer>
<objectgroup name="things"><object id="1" class="route" x="3" y="4" rotation="30"><polyline points="0,0 4,1"/>
<properties><property name="waits" type="list"><item type="int" value="1"/><item type="list"><item value="a"/></item>
</property></properties></object>
<object id="2" gid="1" x="20" y="20" rotation="45"/></objectgroup>
</map>
]]

samples["shape.tx"] = [[
<template><object name="block" type="wall" width="16" height="16"/></template>
]]

samples["hexagonal.json"] = [[
{ "orientation": "hexagonal", "tiledversion": "1.11.0", "tilewidth": 14, "tileheight": 12, "hexsidelength": 6,
"staggeraxis": "y", "staggerindex": "even",
"tilesets": [{ "firstgid": 1, "source": "set.tsx" }],
"layers": [{ "type": "tilelayer", "name": "walls", "width": 8, "height": 9, "data": [ZEROS 1, 805306370],
"properties": [{ "name": "tags", "type": "list", "value": [{ "type": "int", "value": 1 }] }] }] }
]]

samples["staggered.lua"] = [[
return { orientation = "staggered", tilewidth = 16, tileheight = 8, staggeraxis = "x", staggerindex = "odd",
tilesets = { { firstgid = 1, tilewidth = 16, tileheight = 8, tiles = { { id = 0, properties = { hard = true } } } } },
layers = { { type = "tilelayer", name = "a", chunks = { { x = -3, y = -1, width = 2, height = 1, data = { 1, 1 } } } },
{ type = "objectgroup", name = "b", objects = { { id = 1, gid = 1, properties = { keys = { 1, { id = 2 } } } } } } } }
]]

samples["model.obj"] = [[
# a concave roof and a ramp
o roof
v 0 0 0
v 4 0 0 1.0
v 4 4 0.5
v 2 1 0
v 0 4 -1e-1
vt 0 0
vn 0 0 1
f 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1
v 1 1 \
3
f -1 -2//1 -3
f 1 2 3 5
f 1 2 7
v 2 2 2
]]

samples["hills.raw"] = "\0\0\1\0\2\1\255\255\4\0\5\0\6\0\7\0\8\128"
samples["bytes.raw"] = "\0\1\2\255"
samples["several.pgm"] = "P5 2 2 255\n\1\2\3\4P5 2 2 255\n\5\6\7\8"
samples["binary.pgm"] = "P5\n# hills\n3 2\n65535\n\0\1\0\2\1\0\0\4\0\5\255\255"
samples["text.pgm"] = "P2\n3 2\n255\n1 2 3\n40 50 255\n"
samples["hills.asc"] = [[
ncols 3
nrows 2
xllcorner 100.5
yllcorner -20
cellsize 2.5
NODATA_value -9999
1.5 2 3
-4 5e1 6
]]

samples["rules.lua"] = [[
local eyes = vision { range = 12, fov = 90, far_gain = 0.5, blocked_by = { "default" }, interval = 0.1,
zones = { { name = "focus", range = 6, fov = 30, gain = 2 } },
rule = function(observer, target, sighting) return sighting.distance < 10 end }
return {
eyes = eyes,
keen = vision { extends = eyes, range = math.max(20, 3), max_targets = 2 },
ears = hearing { sensitivity = 1.5, muffle = { default = 0.5 } },
wits = awareness { fill_time = 2, states = { wary = 0.3, alerted = 1 } },
}
]]

samples["scene.lua"] = [[
return { version = 1, duration = 1, rate = 4, title = "yard", axes = "z-up",
obstacles = { wall { name = "gate", points = { 5, -4, 5, 4 } },
box { position = vec(3, 3), size = { 1, 2 }, opacity = 0.5 }, tiles { cells = { "#.", ".#" }, position = { -5, 0 } } },
agents = {
agent { name = "Ada", vision = { range = 12, fov = 90 }, hearing = {}, awareness = { fill_time = 0.5 },
on = { enter = function(scene, guard, target) scene:log(guard.name .. target.name) end } },
agent { name = "thief", route = { speed = 6, { 8, -3 }, { 8, 3 } } } },
actions = { at(0.25, function(scene) scene:get("gate").enabled = false end),
at(0.5, function(scene) scene:noise { position = { 1, 1 }, range = 5 } end) } }
]]

for path, text in pairs(samples) do
  samples[path] = text:gsub("%u+", PACKINGS)
end

return samples
