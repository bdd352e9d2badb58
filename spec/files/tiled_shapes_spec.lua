-- Where a map's obstacles land. The maps are tables, as a Lua export gives, so no library is needed.
local expect = require "spec.support.expect"
local perception = require "perception"
local support = require "spec.files.support"
local tiled = require "perception.tiled"

local PLAIN, WEDGE, H, V, D = 1, 2, 2 ^ 31, 2 ^ 30, 2 ^ 29

local function map_of(...)
  local wedge = { x = 2, y = 4, polygon = { { x = 0, y = 0 }, { x = 8, y = 0 }, { x = 0, y = 8 } } }
  local tile = { id = 1, properties = { stone = true, age = 1 }, objectGroup = { objects = { wedge } } }
  local tileset = { firstgid = 1, tilewidth = 16, tileheight = 16, tiles = { tile } }
  return { orientation = "orthogonal", tilewidth = 16, tileheight = 16, tilesets = { tileset }, layers = { ... } }
end

local function tiles(width, data)
  return { type = "tilelayer", name = "walls", width = width, height = #data / width, data = data }
end

local function objects(...)
  return { type = "objectgroup", name = "walls", objects = { ... } }
end

local function load_solid(map)
  return assert(tiled.load(perception.world(), map, { solid = "walls" }))
end

describe("a Tiled map's obstacles", function()
  it("put a tile's collision shape on its tile, in any layer", function()
    local map = map_of(tiles(4, { PLAIN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, WEDGE }))
    local obstacles = tiled.load(perception.world(), map)
    assert.equal(1, #obstacles)
    assert.same({ 50, 36, 58, 36, 50, 44 }, support.corners(obstacles[1]))
    assert.same({ stone = true, age = 1 }, obstacles[1].data)
  end)

  it("follow all eight flips", function()
    for flips, corners in pairs {
      [0] = { 2, 4, 10, 4, 2, 12 },
      [H] = { 14, 4, 6, 4, 14, 12 },
      [V] = { 2, 12, 10, 12, 2, 4 },
      [H + V] = { 14, 12, 6, 12, 14, 4 },
      [D] = { 4, 2, 4, 10, 12, 2 },
      [D + H] = { 12, 2, 12, 10, 4, 2 },
      [D + V] = { 4, 14, 4, 6, 12, 14 },
      [D + H + V] = { 12, 14, 12, 6, 4, 14 },
    } do
      assert.same(corners, support.corners(load_solid(map_of(tiles(1, { WEDGE + flips })))[1]))
    end
  end)

  it("stand a tall tile on the bottom of its cell, moved by its tileset's offset", function()
    local map = map_of(tiles(1, { WEDGE }))
    map.tilesets[1].tileheight, map.tilesets[1].tileoffset = 32, { x = 1, y = 2 }
    assert.same({ 3, -10, 11, -10, 3, -2 }, support.corners(load_solid(map)[1]))
    map.tilesets[1].tilerendersize, map.tilesets[1].tileoffset = "grid", nil
    assert.same({ 2, 2, 10, 2, 2, 6 }, support.corners(load_solid(map)[1]))
    map.tilesets[1].fillmode = "preserve-aspect-fit"
    assert.same({ 5, 2, 9, 2, 5, 6 }, support.corners(load_solid(map)[1]))
  end)

  it("anchor a tile object at its bottom left, or where its tileset says", function()
    local object = { gid = PLAIN, x = 32, y = 48, width = 16, height = 16 }
    local map = map_of(objects(object))
    assert.same({ 32, 32, 48, 32, 48, 48, 32, 48 }, support.corners(load_solid(map)[1]))
    object.rotation = 90
    assert.same({ 48, 48, 48, 64, 32, 64, 32, 48 }, support.corners(load_solid(map)[1]))
    object.rotation, object.gid, object.width, map.tilesets[1].objectalignment = 0, WEDGE + H, 32, "center"
    assert.same({ 44, 44, 28, 44, 44, 52 }, support.corners(load_solid(map)[1]))
  end)

  it("fill the cells of a solid layer's other tiles, under its groups' offsets", function()
    local layer = tiles(3, { PLAIN, 0, WEDGE, 0, PLAIN + H, PLAIN })
    layer.name, layer.offsetx, layer.visible = "inner", 1, false
    local map = map_of { type = "group", name = "walls", offsetx = 100, offsety = 7, layers = { layer } }
    local grid, wedge = load_solid(map)[1], load_solid(map)[2]
    assert.same({ { true, false, false }, { false, true, true } }, grid.cells)
    assert.same({ 101, 7, 16, "inner" }, { grid.position.x, grid.position.y, grid.cell_size, grid.layer })
    assert.same({ 135, 11, 143, 11, 135, 19 }, support.corners(wedge))
  end)

  it("keep a solid tile with no shape in its own cell, whatever its image's size and offset", function()
    local map = map_of(tiles(2, { 0, PLAIN }))
    map.tilesets[1].tileheight, map.tilesets[1].tileoffset = 48, { x = 5, y = 7 }
    local grid = load_solid(map)[1]
    assert.same({ { { false, true } }, 16, 0, 0 }, { grid.cells, grid.cell_size, grid.position.x, grid.position.y })
  end)

  it("fill cells that are not square", function()
    local map = map_of(tiles(3, { 0, 0, 0, 0, PLAIN, PLAIN }))
    map.tileheight = 8
    assert.same({ 16, 8, 48, 8, 48, 16, 16, 16 }, support.corners(load_solid(map)[1]))
  end)

  it("cover the chunks of an infinite map, however far apart", function()
    local near = { x = -2, y = -1, width = 2, height = 1, data = { 0, PLAIN } }
    local far = { x = 1000000, y = 1000000, width = 1, height = 1, data = { PLAIN } }
    local grids = load_solid(map_of { type = "tilelayer", name = "walls", chunks = { far, near } })
    assert.equal(2, #grids)
    assert.is_true(grids[1]:contains { -8, -8 } and grids[2]:contains { 16000008, 16000008 })
    assert.is_false(grids[1]:contains { -24, -8 })
  end)

  it("take each kind of object, with its name and properties", function()
    local map = map_of(
      objects(
        { name = "door", x = 10, y = 20, width = 8, height = 2, rotation = 90, properties = { locked = true } },
        { shape = "ellipse", x = 0, y = 0, width = 10, height = 10, rotation = 180 },
        { shape = "ellipse", x = 0, y = 0, width = 20, height = 10 },
        { x = 5, y = 5, polyline = { { x = 0, y = 0 }, { x = 3, y = 4 } } },
        { shape = "point", x = 1, y = 1 },
        { shape = "text", x = 1, y = 1, width = 5, height = 5 },
        { gid = WEDGE, x = 0, y = 16, properties = { age = 2 } }
      )
    )
    local all = load_solid(map)
    assert.equal(5, #all)
    assert.same({ 10, 20, 10, 28, 8, 28, 8, 20 }, support.corners(all[1]))
    assert.same({ "door", "walls", { locked = true } }, { all[1].name, all[1].layer, all[1].data })
    expect.vector({ -5, -5 }, all[2].position)
    assert.equal(5, all[2].radius)
    assert.same({ true, false }, { all[3]:contains { 19.9, 5 }, all[3]:contains { 19, 9 } })
    assert.same({ "wall", { 5, 5, 8, 9 } }, { all[4].kind, support.corners(all[4]) })
    assert.same({ stone = true, age = 2 }, all[5].data)
    assert.equal(1, #tiled.load(perception.world(), map))
  end)

  it("lie on the ground whichever axis is up", function()
    for axes, inside in pairs { ["z-up"] = { 11, 21, 99 }, ["y-up"] = { 11, 99, 21 }, unity = { 11, 99, 21 } } do
      local world = perception.world { axes = axes }
      world:add_circle { radius = 5 }
      local map = map_of(objects { x = 10, y = 20, width = 2, height = 2 })
      assert.is_true(tiled.load(world, map, { solid = "walls" })[1]:contains(inside), axes)
    end
  end)

  it("are taken out again if the world refuses one", function()
    local world, far = perception.world(), objects { x = 9e11, y = 0, width = 1, height = 1 }
    far.offsetx = 9e11
    support.refused("layer 'walls': the shape at", tiled.load(world, map_of(tiles(1, { 1 }), far), { solid = "walls" }))
    assert.same({}, world:obstacles())
  end)

  it("are not made from a mistaken call", function()
    expect.error_with({ "tiled_shapes_spec.lua:", "tiled.load: 'world' must be a world" }, function()
      tiled.load("map.tmx")
    end)
    expect.error_with({ "'solid' must be a layer's name or a list" }, function()
      tiled.load(perception.world(), map_of(), { solid = { walls = true } })
    end)
  end)
end)
