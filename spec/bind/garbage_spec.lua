local garbage_of = require("spec.support.memory").garbage_of
local perception = require "perception"

describe("Lua garbage", function()
  local world, agents, poses, door, counts
  before_each(function()
    world, agents, poses, counts = perception.world(), {}, {}, { events = 0, rules = 0 }
    door = world:add_wall { points = { 0, 0, 9, 0 }, position = { 10.5, 0.5 } }
    local function count_event()
      counts.events = counts.events + 1
    end
    local function rule(_, _, sighting)
      counts.rules = counts.rules + 1
      return sighting.distance < 8 and sighting.zone == "main"
    end
    for i = 1, 20 do
      local vision = { range = 12, fov = 120, rule = i % 2 == 0 and rule or nil }
      agents[i] = world:add_agent { position = { i, i % 3 }, team = i % 3, radius = 0.2, vision = vision }
      agents[i]:on("enter", count_event)
      poses[4 * i - 3], poses[4 * i - 2], poses[4 * i - 1], poses[4 * i] = agents[i]:pose()
    end
    for _, event in ipairs { "leave", "hide", "reveal" } do
      world:on(event, count_event)
    end
    world:update(0.1)
  end)

  it("is noticed by the measurement", function()
    assert.is_true(garbage_of(function()
      return agents[1]:visible_targets()
    end) > 0)
  end)

  for title, budget in pairs { ["an update"] = false, ["an update with a budget"] = 7 } do
    it(("is not made by %s, with movement, rules and events"):format(title), function()
      local garbage = garbage_of(function(round)
        for i = 1, #agents do
          poses[4 * i] = (round % 2 + i) * 180
        end
        world:set_poses(agents, poses)
        door.heading = round % 2 * 90
        world:update(0.1, budget or nil)
      end)
      assert.equal(0, garbage)
      assert.is_true(counts.events > 1000 and counts.rules > 500)
    end)
  end

  it("is not made by refilling lists", function()
    local targets, observers, near, layers = {}, {}, {}, { "default" }
    local garbage = garbage_of(function(round)
      local agent = agents[round % #agents + 1]
      agent:visible_targets(targets)
      agent:seen_by(observers)
      world:agents_within(agent, 6, layers, near)
    end)
    assert.equal(0, garbage)
    assert.is_true(#targets > 0 and #observers > 0 and #near > 0)
  end)

  it("is not made by listing what a world holds", function()
    local all, obstacles = {}, { 1, 2, 3 }
    local garbage = garbage_of(function()
      world:agents(all)
      world:obstacles(obstacles)
    end)
    assert.equal(0, garbage)
    assert.same({ 20, 1 }, { #all, #obstacles })
    assert.is_true(all[20] == agents[20] and obstacles[1] == door)
  end)

  it("is not made by refilling the memories of targets that stand still", function()
    local guard, memories = world:add_agent { vision = { range = 5 }, awareness = { fill_time = 100 } }, {}
    local garbage = garbage_of(function()
      world:update(0.1)
      guard:memories(memories)
    end)
    assert.equal(0, garbage)
    assert.equal(#guard:visible_targets(), #memories)
    assert.near(0.1, memories[1].level, 1e-9)
  end)

  it("is not made by questions with plain answers", function()
    local a, b, filter = { 0, 0 }, { x = 20, y = 1 }, { blocked_by = { "default" }, ignore = { door } }
    local garbage = garbage_of(function()
      world:line_of_sight(a, b)
      world:line_of_sight(a, b, filter)
      world:team_sees(1, agents[2])
      agents[1]:sees(agents[2])
      agents[1]:can_see(agents[2])
      agents[1]:pose()
      perception.in_sector(a, b, agents[1], 10, 90)
    end)
    assert.equal(0, garbage)
  end)
end)
