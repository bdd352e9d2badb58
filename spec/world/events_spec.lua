local event_log = require "spec.support.event_log"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

describe("events", function()
  local world, guard, thief, take
  before_each(function()
    world, guard, thief = sight_fixture.new()
    take = event_log.listen(world)
  end)

  local function update()
    world:update(0.1)
    return take()
  end

  local function add_guard(name, team)
    return world:add_agent { name = name, team = team, position = { 0, 1 }, vision = { range = 10, fov = 90 } }
  end

  it("tell a guard when the player steps out from behind a box", function()
    world = perception.world()
    world:add_box { position = perception.vec(150, 0), size = perception.vec(20, 80) }
    guard = world:add_agent { name = "guard", position = perception.vec(0, 0), vision = { range = 300, fov = 90 } }
    local player = world:add_agent { name = "player", position = perception.vec(200, 0) }
    take = event_log.listen(guard)
    assert.same({}, update())
    player.position = perception.vec(200, 100)
    assert.same({ "enter guard player" }, update())
  end)

  it("come once while a target stays in sight", function()
    for _ = 1, 100 do
      world:update(0.1)
    end
    assert.same({ "enter guard thief", "reveal thief nil" }, take())
  end)

  for _, cause in ipairs {
    { "range", "thief", "position", { 11, 0 } },
    { "a jump far away", "thief", "position", { 1e9, 0 } },
    { "angle", "guard", "heading", 180 },
    { "cover", "door", "enabled", true },
    { "invisibility", "thief", "visibility", 0 },
    { "a disabled target", "thief", "enabled", false },
    { "a disabled observer", "guard", "enabled", false },
    { "loss of vision", "guard", "vision", nil },
    { "a removed target", "thief" },
    { "a removed observer", "guard" },
  } do
    it("report one leave for " .. cause[1], function()
      local door = world:add_wall { points = { 2, -1, 2, 1 }, enabled = false }
      local subject = ({ guard = guard, thief = thief, door = door })[cause[2]]
      thief.position = { 9, 0 }
      assert.same({ "enter guard thief", "reveal thief nil" }, update())
      if cause[3] then
        subject[cause[3]] = cause[4]
      else
        subject:remove()
      end
      assert.same({}, take())
      assert.same({ "leave guard thief", "hide thief nil" }, update())
      assert.same({}, update())
    end)
  end

  it("reach a removed agent's own handlers", function()
    update()
    local take_guard, take_thief = event_log.listen(guard), event_log.listen(thief)
    guard:remove()
    thief:remove()
    assert.same({ "leave guard thief", "hide thief nil" }, update())
    assert.same({ { "leave guard thief" }, { "hide thief nil" } }, { take_guard(), take_thief() })
  end)

  it("ignore a change that is undone before the update", function()
    update()
    thief.enabled = false
    thief.enabled = true
    world:add_agent({ name = "ghost", position = { 3, 0 } }):remove()
    assert.same({}, update())
  end)

  it("come as leave, enter, hide, reveal, each oldest first", function()
    add_guard("second")
    local rat = world:add_agent { name = "rat", position = { -5, 0 } }
    update()
    thief.position, rat.position = rat.position, thief.position
    assert.same({
      "leave guard thief",
      "leave second thief",
      "enter guard rat",
      "enter second rat",
      "hide thief nil",
      "reveal rat nil",
    }, update())
  end)

  it("hide a target only when a team's last observer loses it", function()
    guard.team = "red"
    local second = add_guard("second", "red")
    assert.same({ "enter guard thief", "enter second thief", "reveal thief red" }, update())
    second.heading = 180
    assert.same({ "leave second thief" }, update())
    guard.heading, second.heading = 180, 0
    assert.same({ "leave guard thief", "enter second thief" }, update())
    second.heading = 180
    assert.same({ "leave second thief", "hide thief red" }, update())
  end)

  it("reveal a target to each team apart, and follow an observer that changes team", function()
    update()
    local second = add_guard("second", 7)
    assert.same({ "enter second thief", "reveal thief 7" }, update())
    second.team = "blue"
    assert.same({ "hide thief 7", "reveal thief blue" }, update())
  end)
end)

describe("the order of teams in events", function()
  it("is that in which agents first joined them, whatever else has named them", function()
    local world = perception.world()
    world:fog { team = "C", columns = 1, rows = 1 }
    assert.is_false(pcall(world.add_agent, world, { team = "B", visibility = -1 }))
    local late = world:add_agent { vision = { range = 9, targets = "prey" } }
    world:add_agent { team = "A", vision = late.vision }
    world:add_agent { team = "B", vision = late.vision }
    world:add_agent { vision = late.vision }
    late.team = "C"
    local deer = world:add_agent { name = "deer", layer = "prey" }
    local take = event_log.listen(world, { "hide", "reveal" })
    world:update(0)
    assert.same({ "reveal deer nil", "reveal deer A", "reveal deer B", "reveal deer C" }, take())
    deer.enabled = false
    world:update(0)
    assert.same({ "hide deer nil", "hide deer A", "hide deer B", "hide deer C" }, take())
  end)
end)
