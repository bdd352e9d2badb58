-- The loaders inside a LÖVE game, with no io and none of the optional libraries.
local support = require "spec.files.support"

local MAIN = [[
io, package.preload.zlib = nil, error
local world, options = require("perception").world(), { read = love.filesystem.read }
print(#assert(require("perception.obj").load("models/a.obj", options)).triangles)
print(assert(require("perception.heightmap").load("a.raw", options)).heights[2][2])
options.solid = "walls"
for _, name in ipairs { "zlib", "gzip", "damaged" } do
  local obstacles, message = require("perception.tiled").load(world, "maps/" .. name .. ".lua", options)
  print(message or ("%s %s"):format(obstacles[1]:get(1, 1), obstacles[1]:get(2, 1)))
end
os.exit(0)
]]
local CONF = [[
function love.conf(t)
  for name in pairs(t.modules) do t.modules[name] = name == "data" end
end
function love.errorhandler(message) print(message) os.exit(1) end
]]
local MAP = [[return { orientation = "orthogonal", tilewidth = 8, tileheight = 8,
  tilesets = { { firstgid = 1, exportfilename = "../set.lua" } },
  layers = { { type = "tilelayer", name = "walls", width = 2, height = 1,
    encoding = "base64", compression = %q, data = %q } } }]]

-- Tiles 1 and 0, as Python's zlib and gzip pack them.
local ZLIB, GZIP = "eJxjZIAAAAAQAAI=", "H4sIAAAAAAACA2NkgAAA99+IqQgAAAA="

describe("the loaders under LÖVE", function()
  if _VERSION ~= "Lua 5.1" then
    return -- LÖVE loads only the module built for LuaJIT or 5.1
  end
  support.it_unless(support.lacks_program("love"))("read through love.filesystem and love.data", function()
    support.in_folder(function(folder)
      os.execute(("mkdir '%s/maps' '%s/models'"):format(folder, folder))
      for path, bytes in pairs {
        ["main.lua"] = MAIN,
        ["conf.lua"] = CONF,
        ["set.lua"] = "return { tilewidth = 8, tileheight = 8 }",
        ["maps/zlib.lua"] = MAP:format("zlib", ZLIB),
        ["maps/gzip.lua"] = MAP:format("gzip", GZIP),
        ["maps/damaged.lua"] = MAP:format("zlib", "AAAA" .. ZLIB),
        ["models/a.obj"] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
        ["a.raw"] = "\0\0\0\0\0\0\1\1",
      } do
        support.write(folder .. "/" .. path, bytes)
      end
      local output = support.output_of(("love '%s' 2>&1"):format(folder))
      assert.matches("3\n257\ntrue false\ntrue false\nmaps/damaged.lua: layer 'walls': its compressed", output, 1, true)
    end)
  end)
end)
