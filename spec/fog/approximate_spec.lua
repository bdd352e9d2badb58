local Random = require "spec.support.random"
local approximate_fog = require "spec.support.model.approximate_fog"
local fog_check = require "spec.support.fog_check"
local perception = require "perception"

local picture, visible = fog_check.picture, fog_check.visible

describe("approximate fog", function()
  local world
  before_each(function()
    world = perception.world { axes = "z-up" }
  end)

  local function new_fog(columns, rows, fields)
    fields = fields or {}
    fields.columns, fields.rows, fields.method = columns, rows, "approximate"
    return world:fog(fields)
  end

  it("equals exact fog on an even slope, for any zones seen from a cell's centre", function()
    local random, seen = Random.new(1), 0
    world:add_terrain { heights = { { 0, 20 }, { 10, 30 } }, cell_size = 80 }
    local scout = world:add_agent {}
    for round = 1, 60 do
      local x, y = random:whole(0, 69) + 0.5, random:whole(0, 44) + 0.5
      local function zone(name)
        local fov, vertical_fov = random:pick { 50, 90, 180, 250, 360 }, random:maybe(0.3, random:real(20, 170))
        return { name = name, range = random:pick { 0, 5, 13, 40, math.huge }, fov = fov, vertical_fov = vertical_fov }
      end
      local vision = zone()
      vision.zones, vision.ignore_height = random:maybe(0.5, { zone "side" }), round % 4 == 0
      scout.position, scout.eye_height = { x, y, world:height_at(x, y) }, random:pick { 1, 2, 6 }
      scout.vision, scout.pitch, scout.heading = vision, random:pick { 0, 0, -20 }, random:pick { 0, 90, 45, 200.3 }
      local height = random:pick { 0, 1 }
      local bytes = visible(new_fog(70, 45, { height = height }))
      assert(bytes == visible(world:fog { columns = 70, rows = 45, height = height }), "round " .. round)
      seen = seen + select(2, bytes:gsub("\255", ""))
    end
    assert.is_true(seen > 10000)
  end)

  it("equals the model over rough ground, up to the borders of the grid", function()
    local random, counts = Random.new(2), { [true] = 0, [false] = 0 }
    local function rough()
      return random:real(0, 3)
    end
    world:add_terrain { columns = 26, rows = 20, cell_size = 4, heights = rough }
    local scout, fog = world:add_agent { eye_height = 3 }, new_fog(50, 37, { cell_size = 2, height = 0.5 })
    for _ = 1, 12 do
      local x, y, range = random:real(0, 100), random:real(0, 74), random:pick { 21, 200 }
      scout.position, scout.vision = { x, y, world:height_at(x, y) }, { range = range, ignore_height = true }
      fog:update()
      local column, row = math.floor(x / 2), math.floor(y / 2)
      local eye = world:height_at(2 * column + 1, 2 * row + 1) + 3
      local clearance_at = approximate_fog.clearances(function(right, up)
        return world:height_at(2 * (column + right) + 1, 2 * (row + up) + 1) - eye
      end, 0.5)
      for cell = 0, 50 * 37 - 1 do
        local right, up = cell % 50 - column, math.floor(cell / 50) - row
        local clearance = 4 * (right ^ 2 + up ^ 2) <= range ^ 2 and clearance_at(right, up) or -1
        if math.abs(clearance) > 0.002 then
          assert((fog:get(column + right + 1, row + up + 1) == "visible") == (clearance > 0), "cell " .. cell)
          counts[clearance > 0] = counts[clearance > 0] + 1
        end
      end
    end
    assert.is_true(math.min(counts[true], counts[false]) > 2000)
  end)

  it("shows the walls of a room, and nothing beyond them", function()
    for _, height in ipairs { 0, 3, 500 } do
      world = perception.world()
      world:add_tiles {
        cells = { "#########.", "#......###", "#......##.", "########..", "..#####..." },
        height = height,
      }
      world:add_agent { position = { 1.5, 1.5 }, eye_height = 1, vision = { range = 20 } }
      assert.same({ "VVVVVVVV..", "VVVVVVVV..", "VVVVVVVV..", "VVVVVVVV..", ".........." }, picture(new_fog(10, 5)))
    end
  end)

  it("keeps the shadow of a tall pillar about as narrow as the true one", function()
    world:add_box { position = { 7, 3 }, size = { 2, 2 } }
    world:add_agent { position = { 0.5, 0.5 }, eye_height = 1, vision = { range = 99 } }
    local function hidden(fog)
      return select(2, visible(fog):gsub("[^\255]", ""))
    end
    local ratio = hidden(new_fog(30, 30)) / hidden(world:fog { columns = 30, rows = 30 })
    assert.is_true(ratio > 0.75 and ratio < 1.25)
  end)

  it("takes shadows from opaque obstacles of its own layers, but not from bodies or the game's raycast", function()
    world = perception.world {
      raycast = function()
        return 0
      end,
    }
    world:add_agent { position = { 0.5, 0.5 }, eye_height = 2, vision = { range = 20, blocked_by = "other" } }
    local crate = world:add_box { position = { 2.5, 0.5 }, size = { 1, 1, 1.1 }, layer = "crate" }
    local fog, choosy = new_fog(7, 1), new_fog(7, 1, { blocked_by = "wall" })
    assert.same({ "VVV..VV", "VVVVVVV", { "wall" } }, { picture(fog)[1], picture(choosy)[1], choosy.blocked_by })
    crate.opacity = 0.9
    assert.same({ "VVVVVVV" }, picture(fog))
    crate.opacity = 1
    assert.same({ "VVVeeVV" }, picture(fog))
    local owner = world:add_agent { position = crate.position, body = crate }
    assert.same({ "VVVVVVV" }, picture(fog))
    owner.body = nil
    assert.same({ "VVVeeVV" }, picture(fog))
  end)

  it("is not cleared from outside the grid", function()
    world:add_agent { position = { -0.1, 0.5 }, vision = { range = 20 } }
    world:add_agent { position = { 3, 0.5 }, vision = { range = 20 } }
    assert.same({ "..." }, picture(new_fog(3, 1)))
  end)
end)
