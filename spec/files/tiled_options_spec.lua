-- Which tiles and objects a map gives, and as what.
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local vec = perception.vec
local FLOOR, ROCK, WALL, FENCE, EAVES, OLD_ROCK, H, D = 1, 2, 3, 4, 5, 6, 2 ^ 31, 2 ^ 29

local function map_of(...)
  local function shaped(id, ...)
    return { id = id - 1, objectGroup = { objects = { ... } } }
  end
  local whole = { x = 0, y = 0, width = 16, height = 16 }
  local tiles = {
    { id = FLOOR - 1, properties = { blocks = false } },
    { id = ROCK - 1, type = "rock", properties = { blocks = true, age = 1 } },
    shaped(WALL, whole, { x = 0, y = 0, width = 16, height = 16, shape = "ellipse" }),
    shaped(FENCE, { x = 0, y = 0, width = 16, height = 15.5 }),
    shaped(EAVES, whole, { name = "eaves", x = 10, y = 4, width = 8, height = 8, shape = "ellipse" }),
    { id = OLD_ROCK - 1, properties = { blocks = "true" } },
  }
  local tileset = { firstgid = 1, tilewidth = 16, tileheight = 16, tiles = tiles }
  return { orientation = "orthogonal", tilewidth = 16, tileheight = 16, tilesets = { tileset }, layers = { ... } }
end

local function row(name, ...)
  return { type = "tilelayer", name = name, width = select("#", ...), height = 1, data = { ... } }
end

local function objects(name, ...)
  return { type = "objectgroup", name = name, objects = { ... } }
end

local function load_map(map, options)
  return assert(tiled.load(perception.world(), map, options))
end

local function summary(map, options)
  local words = {}
  for index, obstacle in ipairs(load_map(map, options)) do
    words[index] = obstacle.layer .. ":" .. obstacle.kind
  end
  return table.concat(words, " ")
end

describe("tiled.load's", function()
  it("layers leaves out the others, but not the solid ones", function()
    local group = { type = "group", name = "up", layers = { row("c", FENCE) } }
    local map = map_of(row("a", FENCE), row("b", FLOOR), group, { type = "new", name = "d" })
    assert.equal("a:polygon", summary(map, { layers = "a" }))
    assert.equal("b:tiles c:polygon", summary(map, { layers = { "up" }, solid = "b" }))
    assert.equal("c:polygon", summary(map, { layers = "c" }))
    assert.equal("", summary(map, { layers = {} }))
    support.refused("no layer 'upp' (did you mean 'up'?)", tiled.load(perception.world(), map, { layers = "upp" }))
  end)

  it("solid_property picks tiles in any layer, and leaves a solid layer its objects", function()
    local things = objects("things", { gid = ROCK }, { gid = FLOOR }, { gid = ROCK, properties = { blocks = false } })
    local map = map_of(row("a", FLOOR, ROCK + H, FENCE, OLD_ROCK), row("b", FLOOR), things)
    assert.same({ { false, true, false, true } }, load_map(map, { solid_property = "blocks" })[1].cells)
    assert.equal("a:tiles a:polygon things:polygon", summary(map, { solid_property = "blocks", solid = "b" }))
    local options = { solid_property = "blocks", solid = "things", layers = {} }
    assert.equal("things:polygon things:polygon things:polygon", summary(map, options))
  end)

  it("merge puts whole cells in the grid, and keeps the shapes that differ", function()
    local map = map_of(row("a", WALL, FLOOR, WALL + H + D, FENCE, EAVES))
    assert.equal("a:tiles a:polygon a:circle", summary(map, { merge = true }))
    assert.same({ { true, false, true, false, true } }, load_map(map, { merge = true })[1].cells)
    assert.same({ { true, true, true, false, true } }, load_map(map, { merge = true, solid = "a" })[1].cells)
    map.tilesets[1].tileoffset = { x = 1, y = 0 }
    assert.equal(summary(map), summary(map, { merge = true }))
  end)

  it("merge changes no ray, in any kind of map", function()
    local random = Random.new(17)
    for _, kind in ipairs { "orthogonal", "oblong", "isometric", "staggered" } do
      local layer = { type = "tilelayer", name = "a", width = 12, height = 12, offsetx = 3, data = {} }
      for index = 1, 144 do
        layer.data[index] = random:pick { 0, 0, 0, FLOOR, WALL, WALL + H, FENCE, EAVES }
      end
      local map = map_of(layer)
      if kind == "oblong" then
        map.tilewidth, map.tilesets[1].tilerendersize = 32, "grid"
      elseif kind ~= "orthogonal" then
        map.orientation, map.tilewidth, map.tilesets[1].tilewidth = kind, 32, 32
        map.tilesets[1].grid = { orientation = "isometric", width = 32, height = 16 }
      end
      local apart, merged = perception.world(), perception.world()
      assert.is_true(#tiled.load(merged, map, { merge = true }) < #tiled.load(apart, map), kind)
      for _ = 1, 200 do
        local origin, direction =
          { random:real(-9, 200), random:real(-9, 200) }, perception.direction(random:real(0, 360))
        local expected, found = apart:raycast(origin, direction), merged:raycast(origin, direction)
        assert.near(expected and expected.distance or -1, found and found.distance or -1, 1e-9)
      end
    end
  end)

  it("options are checked", function()
    for message, options in pairs {
      ["'merge' must be a boolean"] = { merge = 1 },
      ["'solid_property' must be a string"] = { solid_property = true },
      ["'layers' must be a layer's name or a list"] = { layers = { 1 } },
    } do
      expect.error_with({ "tiled_options_spec.lua:", message }, function()
        tiled.load(perception.world(), map_of(), options)
      end)
    end
  end)
end)

describe("a map that is not orthogonal", function()
  it("lies flat if it is isometric, with the tile height as a cell's side", function()
    local map = map_of(row("a", 0, FLOOR), objects("b", { x = 16, y = 32, width = 8, height = 8, shape = "ellipse" }))
    map.orientation, map.tilewidth = "isometric", 32
    local grid, circle = load_map(map, { solid = "a" })[1], load_map(map, { solid = "b" })[1]
    assert.same({ 16, { { false, true } }, vec(0, 0) }, { grid.cell_size, grid.cells, grid.position })
    assert.same({ 4, vec(20, 36) }, { circle.radius, circle.position })
  end)

  it("puts a shape that was drawn on a tileset's isometric grid on the same part of its cell", function()
    local map = map_of(row("a", 0, FENCE))
    map.orientation, map.tilewidth, map.tilesets[1].tilewidth, map.tilesets[1].tileheight = "isometric", 32, 32, 50
    map.tilesets[1].grid = { orientation = "isometric", width = 32, height = 16 }
    assert.same({ 16, 0, 32, 0, 32, 15.5, 16, 15.5 }, support.corners(load_map(map)[1]))
  end)

  it("is refused if its tiles are so thin that a shape has no place on the ground", function()
    local map = map_of(row("a", EAVES))
    map.orientation, map.tilewidth = "isometric", 1e-320
    support.refused("past the limit of 1e12", tiled.load(perception.world(), map))
  end)

  it("has a polygon per solid tile if it is staggered or hexagonal", function()
    local map = map_of(row("a", 0, ROCK))
    map.orientation, map.staggerindex = "staggered", "even"
    local diamond = load_map(map, { solid = "a" })[1]
    assert.same({ 32, 0, 40, 8, 32, 16, 24, 8 }, support.corners(diamond))
    assert.same({ "a", { blocks = true, age = 1 } }, { diamond.name, diamond.data })
    map.orientation, map.staggeraxis, map.tilewidth, map.hexsidelength = "hexagonal", "x", 17, 7
    local hexagon = load_map(map, { solid = "a" })[1]
    assert.same({ 15, 0, 22, 0, 26, 8, 22, 16, 15, 16, 11, 8 }, support.corners(hexagon))
    map.tiledversion = "1.10.1"
    assert.equal(12, load_map(map, { solid = "a" })[1].position.x)
    map.hexsidelength = 18
    support.refused("'hexsidelength' from 0 to their size", tiled.load(perception.world(), map))
  end)
end)

describe("tiled.objects", function()
  local route = { id = 4, name = "round", type = "route", x = 10, y = 20, rotation = 90, properties = { loop = true } }
  route.polyline = { { x = 0, y = 0 }, { x = 8, y = 0 } }

  it("lists every kind of object, under the offsets of its layers", function()
    local others = objects("b", { id = 5, class = "spawn", shape = "point", x = 1, y = 2 }, { id = 6, gid = ROCK })
    local map = map_of(row("floor", FLOOR), { type = "group", offsetx = 100, layers = { objects("a", route) } }, others)
    local none = vec(0, 0)
    assert.same({
      {
        id = 4,
        name = "round",
        class = "route",
        layer = "a",
        position = vec(110, 20),
        heading = 90,
        size = none,
        points = { vec(110, 20), vec(110, 28) },
        data = { loop = true },
      },
      { id = 5, class = "spawn", layer = "b", position = vec(1, 2), heading = 0, size = none, data = {} },
      {
        id = 6,
        class = "rock",
        layer = "b",
        position = none,
        heading = 0,
        size = vec(16, 16),
        data = { blocks = true, age = 1 },
      },
    }, tiled.objects(map))
    assert.equal(2, #tiled.objects(map, { layers = "b" }))
  end)

  it("agrees with the obstacles of an isometric map, where a turn on the screen is another on the ground", function()
    local map = map_of(objects("a", route))
    map.orientation, map.tilewidth, map.layers[1].offsety = "isometric", 32, 5
    local object, corners = tiled.objects(map)[1], support.corners(load_map(map, { solid = "a" })[1])
    assert.same({ vec(15, 25), vec(21, 35) }, object.points)
    assert.same({ 15, 25, 21, 35 }, corners)
    assert.near(perception.heading { 6, 10 }, object.heading, 1e-9)
  end)

  it("needs no tileset until an object is a tile", function()
    local map = map_of(objects("a", route), objects("b", { id = 9, gid = 1 }))
    map.tilesets[1] = { firstgid = 1, filename = "gone.tsx" }
    assert.equal(1, #tiled.objects(map, { layers = "a" }))
    support.refused("the map: layer 'b': object 9: tileset gone.tsx: ", tiled.objects(map))
  end)

  it("names a mistake", function()
    support.refused("m.tmx: no such file", tiled.objects("m.tmx", { read = support.reader {} }))
    expect.error_with({ "tiled_options_spec.lua:", "tiled.objects: unknown field 'solid'" }, function()
      tiled.objects(map_of(), { solid = "a" })
    end)
  end)
end)
