local Random = require "spec.support.random"
local fog_check = require "spec.support.fog_check"
local perception = require "perception"
local reference_data = require "spec.support.reference_data"

local function it_on_terrain(title, body)
  reference_data.it(title, "jacksboro.lua", function(data)
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = data.heights, cell_size = data.cell_size }
    body(world, data)
  end)
end

local function add_scout(world, random, low, high)
  local position = world:ground_at({ random:real(low, high), random:real(low, high) }).point
  return world:add_agent { position = position, eye_height = 20, vision = { range = 1800 } }
end

describe("on the Jacksboro fault,", function()
  it_on_terrain("every line is clear or blocked as known, both ways", function(world, data)
    local wrong = {}
    for index, line in ipairs(data.lines) do
      local a, b = { line[1], line[2], line[3] }, { line[4], line[5], line[6] }
      if world:line_of_sight(a, b) ~= line[7] or world:line_of_sight(b, a) ~= line[7] then
        wrong[#wrong + 1] = index
      end
    end
    assert.equal(2000, #data.lines)
    assert.same({}, wrong)
  end)

  it_on_terrain("every site has its known slope and step", function(world, data)
    local wrong = {}
    for index, site in ipairs(data.sites) do
      local ok, report =
        world:can_place { position = { site[1], site[2] }, size = { site[3], site[4], 10 }, heading = site[5] }
      if not (ok and math.abs(report.slope - site[6]) < 1e-5 and math.abs(report.step - site[7]) < 1e-5) then
        wrong[#wrong + 1] = index
      end
    end
    assert.equal(500, #data.sites)
    assert.same({}, wrong)
  end)

  it_on_terrain("fog equals can_see", function(world)
    local random, scouts = Random.new(1), {}
    for i = 1, 5 do
      scouts[i] = add_scout(world, random, 9500, 14000)
    end
    for _, height in ipairs { 0, 15 } do
      local fog = world:fog { position = { 9000, 9000 }, cell_size = 90, columns = 64, rows = 64, height = height }
      assert.is_true(math.min(fog_check.run(world, "z-up", fog, scouts, {})) > 300)
    end
  end)

  it_on_terrain("approximate fog differs from exact on under 7% of a lone unit's cells in range", function(world)
    local random, in_range, different = Random.new(3), 0, 0
    local fields = { position = { 4500, 4500 }, cell_size = 90, columns = 150, rows = 150, height = 10 }
    local exact = world:fog(fields)
    fields.method = "approximate"
    local approximate = world:fog(fields)
    for _ = 1, 30 do
      local scout = add_scout(world, random, 6400, 16000)
      exact:update()
      approximate:update()
      local x, y = (scout.eye.x - 4500) / 90 + 0.5, (scout.eye.y - 4500) / 90 + 0.5
      for row = math.ceil(y - 20), math.floor(y + 20) do
        local half = math.sqrt(400 - (row - y) ^ 2)
        for column = math.ceil(x - half), math.floor(x + half) do
          local is_same = (exact:get(column, row) == "visible") == (approximate:get(column, row) == "visible")
          in_range, different = in_range + 1, different + (is_same and 0 or 1)
        end
      end
      scout:remove()
    end
    assert.is_true(different > 0 and different < 0.07 * in_range)
  end)

  it_on_terrain("views agree with can_see at the eye's level", function(world)
    local random, seen = Random.new(2), 0
    for _ = 1, 20 do
      local scout = add_scout(world, random, 0, 23000)
      local view = scout:view()
      for _ = 1, 100 do
        local point = scout.eye + perception.direction(random:real(0, 360)) * random:real(0, 1790)
        assert(
          view:contains(point) == scout:can_see(point),
          ("from %s to %s"):format(tostring(scout.eye), tostring(point))
        )
        seen = seen + (view:contains(point) and 1 or 0)
      end
    end
    assert.is_true(seen > 200 and seen < 1800)
  end)
end)
