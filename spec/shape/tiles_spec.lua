local expect = require "spec.support.expect"
local perception = require "perception"

describe("tiles", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  it("do not leak between diagonal cells", function()
    local tiles = world:add_tiles { cells = { ".#.", "#..", "..." } }
    assert.same({ false, tiles }, { world:line_of_sight({ 0.5, 0.5 }, { 2.5, 2.5 }) })
    assert.is_true(world:line_of_sight({ 1.5, 1.5 }, { 2.5, 2.5 }))
  end)

  it("are solid along the seam of two solid cells", function()
    world:add_tiles { cells = { "##" } }
    assert.is_false((world:line_of_sight({ 1, 0.25 }, { 1, 0.75 })))
    assert.is_false((world:line_of_sight({ 1, 0.5 }, { 1, 0.5 })))
  end)

  for title, fields in pairs {
    strings = { cells = { "#.x", ".#." } },
    numbers = { cells = { { 7, 0, 0 }, { 0, -1, 0 } } },
    booleans = { cells = { { true, false, false }, { false, true, false } } },
    ["strings with their own solid"] = { cells = { "x#.", "#x." }, solid = "x" },
  } do
    it("read rows of " .. title, function()
      local tiles = world:add_tiles(fields)
      assert.same({ true, false, false }, { tiles:get(1, 1), tiles:get(2, 1), tiles:get(3, 1) })
      assert.same({ false, true, false }, { tiles:get(1, 2), tiles:get(2, 2), tiles:get(3, 2) })
    end)
  end

  it("show a changed cell in the very next query", function()
    local tiles = world:add_tiles { cells = { "..." } }
    assert.is_nil(world:raycast({ -1, 0.5 }, { 1, 0 }))
    tiles:set(3, 1, true)
    assert.is_true(tiles:get(3, 1))
    assert.equal(3, world:raycast({ -1, 0.5 }, { 1, 0 }).distance)
    tiles:set(3, 1, false)
    assert.is_nil(world:raycast({ -1, 0.5 }, { 1, 0 }))
  end)

  it("find the cell at a point, from their first corner", function()
    local tiles = world:add_tiles { cells = { "...", "..#" }, cell_size = 16, position = { -16, 100 } }
    assert.equal(16, tiles.cell_size)
    assert.same({ 1, 1 }, { tiles:cell_at { -16, 100 } })
    assert.same({ 3, 2 }, { tiles:cell_at { 31, 131 } })
    for _, outside in ipairs { { -16.5, 101 }, { 0, 99.5 }, { 33, 101 }, { 0, 133 }, { 1e12, -1e12 } } do
      assert.is_nil(tiles:cell_at(outside))
    end
    assert.is_true(tiles:contains { 31, 131 })
    assert.is_false(tiles:contains { 0, 131 })
  end)

  it("run their rows along z where y is up", function()
    world = perception.world { axes = "y-up" }
    local tiles = world:add_tiles { cells = { "..", "#." }, height = 3 }
    assert.same({ 1, 2 }, { tiles:cell_at { 0.5, 50, 1.5 } })
    local hit = world:raycast({ 0.5, 10, 1.5 }, { 0, -1, 0 })
    expect.vector({ 0.5, 3, 1.5 }, hit.point, 1e-12)
    expect.vector({ 0, 1, 0 }, hit.normal)
  end)

  it("block as the same cells do as boxes, across a wide map", function()
    local random, boxes, cells = require("spec.support.random").new(3), perception.world(), {}
    for row = 1, 70 do
      cells[row] = {}
      for column = 1, 130 do
        cells[row][column] = random:chance(0.02)
        if cells[row][column] then
          boxes:add_box { position = { 2 * column - 1, 2 * row - 1 }, size = { 2, 2 } }
        end
      end
    end
    world:add_tiles { cells = cells, cell_size = 2 }
    for _ = 1, 1000 do
      local a = { random:whole(-20, 280), random:whole(-20, 160) }
      local b = { random:whole(-20, 280), random:whole(-20, 160) }
      assert.equal((boxes:line_of_sight(a, b)), (world:line_of_sight(a, b)))
    end
  end)
end)
