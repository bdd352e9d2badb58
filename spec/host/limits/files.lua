-- Files whose header or compression claims far more than they hold, or than is allowed.
local base64 = require "spec.support.base64"
local heightmap = require "perception.heightmap"
local perception = require "perception"
local tiled = require "perception.tiled"

local function reading(bytes, options)
  options = options or {}
  function options.read()
    return bytes
  end
  return options
end

local function refused(words, result, message)
  assert(result == nil, "it was not refused")
  assert(message:find(words, 1, true), message)
end

local function load_map(size, data, infinite)
  local map = '<map orientation="orthogonal" %s tilewidth="8" tileheight="8" infinite="%d">'
    .. '<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>'
    .. '<layer name="walls" %s>%s</layer></map>'
  local text = map:format(size, infinite and 1 or 0, size, data)
  return tiled.load(perception.world(), "map.tmx", reading(text, { solid = "walls" }))
end

-- A layer's data that would inflate to two gigabytes of zeros. Each full flush starts afresh, so one can be repeated.
local function bomb(compression)
  local deflate, megabyte = require("zlib").deflate(9, compression == "gzip" and 31 or 15), ("\0"):rep(2 ^ 20)
  local packed = deflate(megabyte, "full") .. deflate(megabyte, "full"):rep(2048)
  return ('<data encoding="base64" compression="%s">%s</data>'):format(compression, base64(packed))
end

return function(case)
  case("heightmaps that claim too much", function()
    for side, words in pairs { [8000] = "promises", [9000] = "limit", [2000000000] = "limit" } do
      for _, kind in ipairs { "P5", "P2" } do
        refused(words, heightmap.load("a.pgm", reading(("%s %d %d 65535\n1 2"):format(kind, side, side))))
      end
      refused(words, heightmap.load("a.asc", reading(("ncols %d\nnrows %d\ncellsize 1\n1 2"):format(side, side))))
      local options = reading("12345678", { columns = side, rows = side })
      refused(words == "limit" and words or "do not make", heightmap.load("a.raw", options))
    end
  end)

  case("maps that claim too much", function()
    local csv, chunk = '<data encoding="csv">%s</data>', '<chunk x="0" y="0" width="%d" height="%d">1</chunk>'
    refused("should hold", load_map('width="8000" height="8000"', csv:format "1"))
    refused("limit", load_map('width="9000" height="9000"', csv:format "1"))
    refused("limit", load_map('width="2000000000" height="1"', csv:format "1"))
    refused("should hold", load_map('width="1" height="1"', csv:format(chunk:format(8000, 8000)), true))
    refused("limit", load_map('width="1" height="1"', csv:format(chunk:format(9000, 9000)), true))
    refused("limit", load_map('width="1" height="1"', csv:format(chunk:format(1000, 1000):rep(71)), true))
  end)

  case("compressed tiles that inflate to gigabytes", function()
    for _, compression in ipairs { "zlib", "gzip" } do
      local data = bomb(compression)
      refused("more than its size allows", load_map('width="1000" height="1000"', data))
      refused("limit", load_map('width="23170" height="23170"', data))
    end
  end)
end
