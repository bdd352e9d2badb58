local Random = require "spec.support.random"
local obj = require "perception.obj"
local perception = require "perception"
local reference_data = require "spec.support.reference_data"

local UP, DOWN = { 0, 1, 0 }, { 0, -1, 0 }
local MAX_RISE, HEIGHT = 0.5, 2

-- The body is given points of floors that have a ceiling well above them.
local function it_indoors(title, body)
  reference_data.it(title, "recast-dungeon.obj", function(mesh)
    local world, random, floors = perception.world { axes = "y-up" }, Random.new(1), {}
    mesh.layer = "ground"
    world:add_mesh(mesh)
    while #floors < 600 do
      local hit = world:raycast({ random:real(-25, 50), random:real(0, 30), random:real(-90, 10) }, DOWN)
      local ceiling = hit and hit.normal.y > 0.7 and world:raycast(hit.point, UP)
      floors[#floors + 1] = ceiling and ceiling.distance > 2 * MAX_RISE and hit.point or nil
    end
    body(world, floors)
  end, obj.load)
end

-- Whether any of some lines through a building meets the level: across it at two heights, and up its corners.
local function cuts_level(world, centre, heading, report)
  local low, high, corners = report.highest + 0.01, report.highest + HEIGHT - 0.01, {}
  for i = 1, 4 do
    corners[i] = centre + perception.direction(heading + 45 + 90 * i, "y-up") * 0.7
  end
  for _, from in ipairs(corners) do
    for _, to in ipairs(corners) do
      for _, heights in ipairs { { low, low }, { low, high }, { high, high } } do
        if not world:line_of_sight({ from.x, heights[1], from.z }, { to.x, heights[2], to.z }) then
          return true
        end
      end
    end
  end
  return false
end

describe("in Recast's dungeon,", function()
  it_indoors("ground_at with max_rise gives the floor, and without it something higher", function(world, floors)
    for _, floor in ipairs(floors) do
      assert.near(floor.y, world:ground_at(floor, nil, MAX_RISE).point.y, 1e-9)
      assert.near(floor.y, world:ground_at(floor, nil, 0).point.y, 1e-9)
      assert.is_true(world:ground_at(floor).point.y > floor.y + MAX_RISE)
    end
  end)

  it_indoors("an observer clears its own cell of a fog with max_rise", function(world, floors)
    local scout = world:add_agent { eye_height = 0.9, vision = { range = 1 } }
    for index = 1, 200 do
      local floor = floors[index]
      scout.position = floor
      for _, method in ipairs { "exact", "approximate" } do
        local fields = { position = floor - perception.vec(2.25, 0, 2.25), cell_size = 0.5, columns = 9, rows = 9 }
        fields.method, fields.max_rise = method, MAX_RISE
        local fog = world:fog(fields)
        fog:update()
        assert.equal("visible", fog:at(floor))
      end
    end
  end)

  it_indoors("an accepted building stands on the floor and cuts no wall", function(world, floors)
    local accepted, cutting = 0, 0
    for heading, floor in ipairs(floors) do
      local ok, report =
        world:can_place { position = floor, heading = heading, size = { 1, HEIGHT, 1 }, max_rise = MAX_RISE }
      local cuts = cuts_level(world, floor, heading, report)
      assert.is_true(report.lowest <= floor.y + 1e-9 and report.highest <= floor.y + MAX_RISE + 1e-9)
      assert.is_false(ok and cuts)
      accepted, cutting = accepted + (ok and 1 or 0), cutting + (cuts and 1 or 0)
    end
    assert.is_true(accepted > 300 and cutting > 30)
  end)
end)
