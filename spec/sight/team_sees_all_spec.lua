local Random = require "spec.support.random"
local event_log = require "spec.support.event_log"
local perception = require "perception"

-- "scout" stands at the origin, with "near" and "far" 2 and 5 away.
local function new_scene(fields)
  local world = perception.world()
  fields.range, fields.max_targets, fields.team_sees_all = 10, fields.max_targets or 1, true
  local scout = world:add_agent { name = "scout", team = "red", vision = fields }
  local near = world:add_agent { name = "near", position = { 2, 0 } }
  return world, scout, near, world:add_agent { name = "far", position = { 5, 0 } }, event_log.listen(world)
end

describe("team_sees_all", function()
  it("shows the team every target, while the observer keeps its limit", function()
    local world, scout, near, far, events = new_scene {}
    scout.awareness = {}
    world:update(0.1)
    assert.same({ "enter scout near", "reveal near red", "reveal far red" }, events())
    assert.is_true(world:team_sees("red", far))
    assert.is_false(world:team_sees(nil, far) or scout:sees(far))
    assert.same({}, far:seen_by())
    assert.is_nil(scout:memory(far))
    near.position = { 7, 0 }
    world:update(0.1)
    assert.same({ "leave scout near", "enter scout far" }, events())
    near:remove()
    assert.is_false(world:team_sees("red", near))
    world:update(0.1)
    assert.same({ "hide near red" }, events())
    assert.is_true(scout.vision.team_sees_all)
    assert.is_false(perception.vision({ range = 1 }).team_sees_all)
  end)

  it("looks in every update, whatever the interval and the budget say", function()
    local world, _, _, far, events = new_scene { interval = 100 }
    world:update(0.1, 0)
    assert.same({ "reveal near red", "reveal far red" }, events())
    world:update(0.1)
    far.position = { 11, 0 }
    world:update(0)
    assert.same({ "enter scout near", "hide far red" }, events())
  end)

  it("ends when the observer loses it, or changes team", function()
    local world, scout, _, _, events = new_scene { max_targets = 0 }
    world:update(0.1)
    scout.team = nil
    world:update(0.1)
    scout.vision = nil
    world:update(0.1)
    local expected = "reveal near red,reveal far red,hide near red,hide far red,reveal near nil,reveal far nil,"
    assert.equal(expected .. "hide near nil,hide far nil", table.concat(events(), ","))
  end)

  it("keeps by lose_range and lose_strength what any of the team saw", function()
    local world, _, _, far = new_scene { lose_range = 14, min_strength = 0.5, lose_strength = 0.2 }
    local spotter = world:add_agent { team = "red", position = { 13, 0 }, vision = { range = 2 }, enabled = false }
    far.position, far.visibility = { 12, 0 }, 0.3
    for _, step in ipairs { { false, false }, { true, true }, { false, true }, { false, true } } do
      spotter.enabled = step[1]
      world:update(0.1)
      assert.equal(step[2], world:team_sees("red", far))
    end
  end)

  it("calls a rule once for each pair, and changes nothing if it fails", function()
    local calls, fails = {}, false
    local function rule(observer, target)
      calls[#calls + 1] = observer.name .. " " .. target.name
      assert(not fails, "on purpose")
      return target.name ~= "near"
    end
    local world, scout, near, far = new_scene { rule = rule, lose_range = 12, max_targets = 0 }
    world:add_agent { name = "second", team = "red", vision = scout.vision }
    for _, budget in ipairs { 2, 2, 1, 0 } do
      calls = {}
      world:update(0.1, budget)
      table.sort(calls)
      assert.same({ "scout far", "scout near", "second far", "second near" }, calls)
      assert.same({ false, true }, { world:team_sees("red", near), world:team_sees("red", far) })
    end
    fails, far.position = true, { 50, 0 }
    assert.is_false(pcall(world.update, world, 0.1, 0))
    assert.is_true(world:team_sees("red", far))
  end)

  it("sees nothing into or out of a solid, however short the line, unless the solid is ignored", function()
    local world = perception.world()
    local house = world:add_box { position = { 50, 50 }, size = { 4, 4 } }
    local vision, units = perception.vision { range = 30, max_targets = 1, team_sees_all = true }, {}
    for i = 1, 80 do
      units[i] = world:add_agent { team = i % 2, position = { 50 + i * 1e-14, 50 }, radius = 1e-13, vision = vision }
    end
    world:update(0.1)
    for _, unit in ipairs(units) do
      assert.is_false(world:team_sees(1 - unit.team, unit) or units[1]:can_see(unit))
    end
    units[1].ignore = house
    world:update(0.1)
    assert.is_true(world:team_sees(1, units[80]))
  end)
end)

-- `explain` looks at one pair with no index and no shortcut, so it stands for an observer with no limit.
describe("in seeded battles on hills,", function()
  local SIZE = 60

  local function new_battle(random, teams)
    local world, visions = perception.world { axes = "z-up" }, {}
    local function heights()
      return random:real(0, 1.5)
    end
    world:add_terrain { columns = 31, rows = 31, cell_size = 2, heights = heights }
    for i = 1, 16 do
      local position = { random:real(0, SIZE), random:real(0, SIZE), -1 }
      world:add_box { position = position, size = { 6, 6, 5 }, layer = i % 2 == 0 and "house" or "tent" }
      world:add_circle { position = { position[2], position[1] }, radius = 4, opacity = 0.6 }
    end
    for i = 1, 6 do
      visions[i] = perception.vision {
        range = random:real(8, 30),
        fov = random:maybe(0.3, 140),
        min_strength = 0.3,
        max_targets = random:whole(1, 2),
        team_sees_all = true,
        ignore_height = i % 2 == 0,
        blocked_by = random:maybe(0.3, { "ground", "house" }),
        targets = random:maybe(0.3, "unit"),
        zones = random:maybe(0.3, { { range = 6, targets = "cloaked" } }),
      }
    end
    for i = 1, 200 do
      local unit = world:add_agent { team = i % teams, vision = random:pick(visions), radius = random:real(0, 1.5) }
      unit.eye_height, unit.layer = random:pick { 0.2, 0.6, 0.6, 20 }, random:pick { "unit", "unit", "cloaked" }
      unit.ignore = random:maybe(0.2, random:pick(world:obstacles()))
      unit.sight_points = random:maybe(0.1, { { 0, 0, 4 } })
    end
    return world
  end

  local function move(world, random, unit)
    local x, y = random:real(0, SIZE), random:real(0, SIZE)
    unit.position, unit.heading = { x, y, world:height_at(x, y) }, random:real(0, 360)
  end

  -- Returns the set of "team target" that the teams see, and each unit's nearest.
  local function look_at_every_pair(units)
    local seen, nearest = {}, {}
    for _, unit in ipairs(units) do
      local least = math.huge
      for i, target in ipairs(units) do
        local found = unit.team ~= target.team and unit:can_see(target) and unit:explain(target)
        if found and found.visible then
          seen[unit.team .. " " .. i] = true
          if found.distance < least then
            nearest[unit], least = target, found.distance
          end
        end
      end
    end
    return seen, nearest
  end

  for _, teams in ipairs { 2, 5, 60 } do
    it(("%d teams see what a look at every pair finds"):format(teams), function()
      local random = Random.new(teams)
      local world, answers = new_battle(random, teams), { [true] = 0, [false] = 0 }
      for round = 1, 4 do
        local units = world:agents()
        for _, unit in ipairs(units) do
          if round == 1 or random:chance(0.3) then
            move(world, random, unit)
          end
        end
        world:update(0.1, round == 3 and 20 or nil)
        local seen, nearest = look_at_every_pair(units)
        for i, unit in ipairs(units) do
          -- After the update with a budget, most units still hold the targets of an earlier look.
          assert(round == 3 or nearest[unit] == unit:nearest_target(), "the nearest target differs")
          for team = 0, teams - 1 do
            local sees = world:team_sees(team, unit)
            answers[sees] = answers[sees] + (team ~= unit.team and 1 or 0)
            assert(round == 3 or sees == (team == unit.team or seen[team .. " " .. i] == true), "the team differs")
            assert(sees or not seen[team .. " " .. i], "the team missed a target")
          end
        end
        for i = 1, round == 2 and 60 or 0 do -- enough to renumber the rest
          units[3 * i]:remove()
        end
      end
      assert.is_true(answers[true] > 100 and answers[false] > 50)
    end)
  end
end)
