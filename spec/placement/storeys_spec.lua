local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local ground = require "spec.support.model.ground"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"
local space = require "spec.support.space"

-- One mesh: a floor at 0 and another at 3, both over [-5, 5] x [-5, 5], and a wall between them at x = 2.
local function add_house(world)
  local house = ground_fixtures.square(5, { layer = "ground" })
  for _, number in ipairs { -5, -5, 3, 5, -5, 3, 5, 5, 3, -5, 5, 3, 2, -5, 0, 2, 5, 0, 2, 5, 3, 2, -5, 3 } do
    table.insert(house.vertices, number)
  end
  for _, index in ipairs { 5, 6, 7, 5, 7, 8, 9, 10, 11, 9, 11, 12 } do
    table.insert(house.triangles, index)
  end
  return world:add_mesh(house)
end

local function judge(world, position, height, fields)
  fields = fields or {}
  fields.position, fields.size, fields.max_rise = position, { 2, 2, height }, fields.max_rise or 0.5
  local _, report = world:can_place(fields)
  return report.reason or "ok", report
end

describe("can_place with max_rise", function()
  for _, method in ipairs { "exact", "probes" } do
    it("stands on a storey of a mesh, and collides with the rest, by " .. method, function()
      local world = perception.world { axes = "z-up" }
      local house = add_house(world)
      local reason, report = judge(world, { 0, 0, 0 }, 3, { method = method, max_rise = 0 })
      assert.same({ "ok", 0, 0 }, { reason, report.lowest, report.highest })
      reason, report = judge(world, { 2, 0, 3 }, 0, { method = method })
      assert.same({ "ok", 3, 3 }, { reason, report.lowest, report.highest })
      reason, report = judge(world, { 0, 0, 0 }, 3.1, { method = method })
      assert.equal("collision", reason)
      assert.equal(house, report.obstacle)
      assert.equal("collision", judge(world, { 0, 0, 0 }, 0, { method = method }))
      assert.equal("collision", judge(world, { 1.5, 0, 0 }, 1, { method = method }))
      assert.equal("ok", judge(world, { 1, 0, 0 }, 1, { method = method }))
      assert.equal("ok", judge(world, { 0, 0, 0 }, 9, { method = method, blocked_by = "wall" }))
      reason, report = judge(world, { 0, 0, -1 }, 1, { method = method })
      assert.same({ "no_ground", -1, -1 }, { reason, report.lowest, report.highest })
    end)

    it("fits a hut under a bridge, but no tower, by " .. method, function()
      local world = ground_fixtures.field()
      world:add_box { position = { 5, 5, 4 }, size = { 4, 20, 1 }, layer = "ground" }
      assert.equal("ok", judge(world, { 5, 5, 0 }, 4, { method = method }))
      assert.equal("collision", judge(world, { 5, 5, 0 }, 4.5, { method = method }))
      assert.equal(5, select(2, judge(world, { 5, 5, 0 }, 9, { method = method, max_rise = 5 })).lowest)
      assert.equal("ok", judge(world, { 15, 5, -20 }, 1, { method = method }))
    end)
  end

  it("collides with a wall on a ground layer", function()
    local world = ground_fixtures.field()
    world:add_wall { points = { 5, 0, 5, 9 }, height = 3, layer = "ground" }
    assert.equal("collision", judge(world, { 5, 5, 0 }, 1))
    assert.is_true((world:can_place { position = { 5, 5, 0 }, radius = 1 }))
  end)

  it("counts only the agents within the building's height", function()
    local world = perception.world { axes = "z-up" }
    add_house(world)
    local agent = world:add_agent { position = { 0, 0, 0 }, eye_height = 1.5 }
    local expected = { [0] = "collision ok", [2] = "collision collision", [3] = "ok collision", [9] = "ok ok" }
    for z, reasons in pairs(expected) do
      agent.position = { 0, 0, z }
      local below, above =
        judge(world, { 0, 0, 0 }, 3, { agents = "default" }), judge(world, { 0, 0, 3 }, 3, { agents = "default" })
      assert.equal(reasons, below .. " " .. above)
    end
    assert.is_false((world:can_place { position = { 0, 0, 3 }, size = { 2, 2, 3 }, agents = "default" }))
  end)

  it("starts the game's rays at the limit", function()
    local function raycast(origin, _, range)
      local distance = origin.z >= 3 and origin.z - 3 or origin.z
      return distance <= range and distance or nil
    end
    local world = perception.world { axes = "z-up", raycast = raycast }
    assert.equal(0, select(2, judge(world, { 0, 0, 0 }, 1)).height)
    assert.equal(3, select(2, judge(world, { 0, 0, 0 }, 1, { max_rise = 500 })).height)
  end)

  it("agrees with brute force on a mesh cut at the limit", function()
    local covered, cut = 0, 0
    for seed, axes in ipairs(space.AXES) do
      local random, paired = Random.new(seed), PairedWorld.new(axes)
      local mesh = paired:add(ground_fixtures.holed_mesh(random))
      local faces = ground.faces(axes, mesh, mesh.position, 99)
      for _ = 1, 20 do
        local site = { position = { random:real(-4, 4), random:real(-4, 4), 3 }, heading = random:real(0, 360) }
        site.size, site.max_rise = { random:real(0.1, 2), random:real(0.1, 2), 1 }, random:real(0, 1.5)
        local survey = ground.survey_area(ground.faces_up_to(faces, 3 + site.max_rise), ground.rectangle(axes, site, 0))
        local _, report = paired.world:can_place(ground_fixtures.fields_of(paired, site))
        assert.equal(survey.covered, report.reason == nil)
        if survey.step then
          assert.near(survey.low, report.lowest, 1e-8)
          assert.near(survey.high, report.highest, 1e-8)
          assert.near(survey.slope, report.slope, 1e-8)
          covered, cut =
            covered + (survey.covered and 1 or 0), cut + (survey.high > 3 + site.max_rise - 1e-8 and 1 or 0)
        end
      end
    end
    assert.is_true(covered > 5 and cut > 5)
  end)

  it("agrees with samples of triangles that cut through each other", function()
    local STEPS = 60
    for seed = 1, 12 do
      local random, world = Random.new(seed), ground_fixtures.field()
      for _ = 1, 2 do
        local mesh = { vertices = {}, triangles = {}, layer = "ground" }
        for index = 1, 18 do
          mesh.triangles[index] = index
          for _, range in ipairs { { 1, 9 }, { 1, 9 }, { -1, 3 } } do
            table.insert(mesh.vertices, random:real(range[1], range[2]))
          end
        end
        world:add_mesh(mesh)
      end
      local max_rise, sum = seed % 2 == 0 and 1.5 or 9, 0
      local _, report = judge(world, { 5, 5, 0 }, 1, { max_rise = max_rise })
      for index = 0, STEPS * STEPS - 1 do
        local x, y = 4 + (2 * (index % STEPS) + 1) / STEPS, 4 + (2 * math.floor(index / STEPS) + 1) / STEPS
        local height = world:height_at(x, y, nil, max_rise)
        assert(height >= report.lowest - 1e-9 and height <= report.highest + 1e-9)
        sum = sum + height
      end
      assert.near(sum / STEPS ^ 2, report.height, 0.01)
    end
  end)
end)
