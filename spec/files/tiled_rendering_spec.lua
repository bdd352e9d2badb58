-- Where obstacles lie, against the pixels that Tiled's own tmxrasterizer paints.
local perception = require "perception"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local EXAMPLES = "/usr/share/doc/tiled/examples"
local WHITE, GREY, CLEAR = "\255\255\255", "\99\99\99", "\255\0\255"
local BLACK, RED = "\0\0\0", "\255\0\0"
-- Over black, the faint fill of an object differs from its outline.
local BACKDROP = '<imagelayer name="back"><image source="black.ppm"/></imagelayer>'
local H, V, LOWEST_FLIP = 2 ^ 31, 2 ^ 30, 2 ^ 28

-- Gives the TMX element for an image whose pixels `paint` colours, by their centres.
local function image(folder, width, height, paint)
  local pixels = {}
  for y = 0.5, height do
    for x = 0.5, width do
      pixels[#pixels + 1] = paint(x, y) or CLEAR
    end
  end
  support.write(folder .. "/tile.ppm", ("P6 %d %d 255\n"):format(width, height) .. table.concat(pixels))
  return ('<image source="tile.ppm" trans="ff00ff" width="%d" height="%d"/>'):format(width, height)
end

-- Gives the map's path, and the picture: its size, and three bytes for each pixel.
local function render(folder, text)
  local path = folder .. "/map.tmx"
  support.write(path, text)
  local command = "QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing --ignore-visibility '%s' '%s.ppm' 2>&1"
  local output = support.output_of(command:format(path, path))
  local bytes = assert(support.contents(path .. ".ppm"), output)
  os.remove(path .. ".ppm")
  local width, height, start = bytes:match("^P6%s+(%d+)%s+(%d+)%s+255%s()")
  return path, tonumber(width), tonumber(height), bytes:sub(start)
end

local function attribute(text, name)
  return text:match("<map[^>]*%s" .. name .. '="([^"]*)"')
end

-- Whether the centre of a pixel is in an obstacle, by the manual's formula for an isometric map.
local function is_covered(world, text, x, y)
  x, y = x + 0.5, y + 0.5
  if attribute(text, "orientation") == "isometric" then
    local width, height = attribute(text, "tilewidth"), attribute(text, "tileheight")
    local across = (x - attribute(text, "height") * width / 2) * height / width
    x, y = y + across, y - across
  end
  return not world:line_of_sight({ x, y, 0 }, { x, y, 1 })
end

-- Judges the pixels that are like all their neighbours, apart from the red lines that Tiled draws around objects.
local function check_picture(folder, text)
  local path, width, height, pixels = render(folder, text)
  local function three_at(x, y)
    return pixels:sub(3 * (y * width + x) - 2, 3 * (y * width + x) + 6)
  end
  local world, counts = perception.world(), { painted = 0, bare = 0 }
  assert(tiled.load(world, path, { solid = "walls" }))
  text = text:match("<map[^>]*>")
  for y = 1, height - 2, 2 do
    for x = 1 + y % 3, width - 2, 3 do
      local colour = three_at(x, y):sub(4, 6)
      if colour ~= RED and three_at(x, y - 1) .. three_at(x, y) .. three_at(x, y + 1) == colour:rep(9) then
        local state = colour == BLACK and "bare" or "painted"
        if is_covered(world, text, x, y) ~= (state == "painted") then
          error(("pixel %d, %d of %s is %s"):format(x, y, text, state))
        end
        counts[state] = counts[state] + 1
      end
    end
  end
  assert.is_true(counts.painted > 100 and counts.bare > 100, text)
end

local KINDS = {
  { "orthogonal", 40, 30 },
  { "isometric", 56, 28 },
  { "isometric", 48, 28, skips_ellipse = true }, -- Tiled 1.8 draws it outside its own box unless tiles are 2 to 1
  { "staggered", 48, 28, axis = "y", index = "odd" },
  { "staggered", 41, 31, axis = "x", index = "even" },
  { "hexagonal", 36, 40, axis = "y", index = "even", side = 16 },
  { "hexagonal", 44, 32, axis = "x", index = "odd", side = 20 },
  { "hexagonal", 35, 41, axis = "y", index = "odd", side = 15 },
}

local function map_of(kind, body)
  local head = '<map tiledversion="1.8.2" orientation="%s" width="4" height="4" tilewidth="%d" tileheight="%d" '
    .. 'staggeraxis="%s" staggerindex="%s" hexsidelength="%d">'
  return head:format(kind[1], kind[2], kind[3], kind.axis or "y", kind.index or "odd", kind.side or 0)
    .. body
    .. "</map>"
end

local function layer_of(gids)
  for index, gid in ipairs(gids) do
    gids[index] = ("%.0f"):format(gid)
  end
  local layer =
    '<layer name="walls" width="4" height="4" offsetx="9" offsety="5"><data encoding="csv">%s</data></layer>'
  return layer:format(table.concat(gids, ","))
end

-- A tile that is larger than the cells, and whose image is painted just where its collision shape is.
local function wedge_tileset(folder)
  local picture = image(folder, 44, 52, function(x, y)
    return x > 8 and y > 20 and (x - 8) / 30 + (y - 20) / 22 < 1 and WHITE
  end)
  return '<tileset firstgid="1" tilewidth="44" tileheight="52"><tileoffset x="-3" y="6"/>'
    .. picture
    .. '<tile id="0"><objectgroup><object x="8" y="20"><polygon points="0,0 30,0 0,22"/></object></objectgroup></tile>'
    .. "</tileset>"
end

-- Replaces a map's tilesets by one with a dot in the middle of each cell: white on a solid tile, and grey on others.
-- Gives how many dots it judged.
local function check_dots(folder, head, layer)
  local tiles = {}
  for id = 0, 399, 2 do
    local tile = '<tile id="%d"><properties><property name="solid" type="bool" value="true"/></properties></tile>'
    tiles[#tiles + 1] = tile:format(id)
  end
  local picture = image(folder, 3, 3 * 400, function(_, y)
    return y % 6 < 3 and WHITE or GREY
  end)
  local right, up = math.floor(attribute(head, "tilewidth") / 2) - 1, math.floor(attribute(head, "tileheight") / 2) - 1
  local tileset = '<tileset firstgid="1" tilewidth="3" tileheight="3"><tileoffset x="%d" y="%d"/>%s%s</tileset>'
  tileset = tileset:format(right, -up, picture, table.concat(tiles))
  local path, width, _, pixels = render(folder, head .. tileset .. layer .. "</map>")
  local world, count = perception.world(), 0
  assert(tiled.load(world, path, { solid_property = "solid" }))
  for _, colour in ipairs { WHITE, GREY } do
    local first, last = pixels:find(colour:rep(3), 1, true)
    while first do
      local middle = (first - 1) / 3 + 1
      if is_covered(world, head, middle % width, math.floor(middle / width)) ~= (colour == WHITE) then
        error(("pixel %d, %d of %s"):format(middle % width, math.floor(middle / width), head))
      end
      count, first, last = count + 1, pixels:find(colour:rep(3), last + 1, true)
    end
  end
  return count
end

describe("a Tiled map's obstacles, as tmxrasterizer draws them,", function()
  local it = support.it_unless(support.lacks_libraries() or support.lacks_program("tmxrasterizer"))

  local function for_each_kind(check)
    support.in_folder(function(folder)
      for _, kind in ipairs(KINDS) do
        check(folder, kind)
      end
    end)
  end

  it("fill the cells of solid tiles", function()
    for_each_kind(function(folder, kind)
      local width, height, side = kind[2] - kind[2] % 2, kind[3] - kind[3] % 2, kind.side or 0
      local picture = image(folder, width, height, function(x, y)
        local across, along, length = math.abs(2 * x / width - 1), math.abs(2 * y - height), height
        if kind.axis == "x" then
          across, along, length = math.abs(2 * y / height - 1), math.abs(2 * x - width), width
        end
        return (kind[1] == "orthogonal" or along <= length - across * (length - side)) and WHITE
      end)
      local tileset = ('<tileset firstgid="1" tilewidth="%d" tileheight="%d">%s</tileset>'):format(
        width,
        height,
        picture
      )
      check_picture(folder, map_of(kind, tileset .. layer_of { 1, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0 }))
    end)
  end)

  it("follow each flip and turn of a tile's collision shape", function()
    for_each_kind(function(folder, kind)
      local gids = {}
      for flips = 0, 15 do
        gids[flips + 1] = 1 + flips * LOWEST_FLIP
      end
      check_picture(folder, map_of(kind, wedge_tileset(folder) .. layer_of(gids)))
    end)
  end)

  it("follow objects that are scaled, flipped and turned", function()
    for_each_kind(function(folder, kind)
      local layer = ([[<objectgroup name="walls" color="#ff0000" offsetx="7" offsety="3">
        <object x="10" y="6" width="34" height="20" rotation="20"/>
        <object x="62" y="8" width="40" height="28" rotation="10"><ellipse/></object>
        <object x="23" y="21" rotation="30"><polygon points="0,0 30,44 4,66"/></object>
        <object gid="%.0f" x="70" y="90" width="66" height="52" rotation="25"/>
        <object gid="%.0f" x="100" y="70" width="44" height="70"/></objectgroup>]]):format(1 + H, 1 + V)
      layer = kind.skips_ellipse and layer:gsub("<ellipse/>", "") or layer
      support.write(folder .. "/black.ppm", "P6 200 200 255\n" .. BLACK:rep(200 * 200))
      check_picture(folder, map_of(kind, wedge_tileset(folder) .. BACKDROP .. layer))
    end)
  end)

  it("lie under the tiles of the first layer of every example map", function()
    support.in_folder(function(folder)
      local orientations = {}
      for file in support.output_of(("find %s -name '*.tmx*'"):format(EXAMPLES)):gmatch("[^\n]+") do
        local text = support.output_of(("gzip -cdf '%s'"):format(file))
        local head, layer = text:match("<map[^>]*>"), text:match("<layer .-</layer>")
        if layer and check_dots(folder, head, layer) > 1000 then
          orientations[attribute(head, "orientation")] = true
        end
      end
      assert.same({ orthogonal = true, isometric = true, staggered = true, hexagonal = true }, orientations)
    end)
  end)
end)
