local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

local function assert_mentions(sentence, words)
  for _, word in ipairs(words) do
    assert.is_truthy(sentence:find(word, 1, true), ("%q is missing from: %s"):format(word, sentence))
  end
end

local function scale_by(factor)
  return function()
    return factor
  end
end

-- The reason, the changes to the guard's vision and to the thief, and what the sentence holds besides their names.
local CASES = {
  { "visible", {}, {}, { "5" } },
  { "filtered", { targets = "player" }, { layer = "crate" }, { "crate" } },
  { "filtered", {}, { team = "watch" }, { "team" } },
  { "filtered", {}, { enabled = false, visibility = 0 }, { "disabled" } },
  { "invisible", {}, { visibility = 0, position = { 50, 0 } }, { "visibility" } },
  { "out_of_range", {}, { position = { -17, 0 } }, { "17", "10" } },
  { "outside_fov", {}, { position = { 0, 5 } }, { "90", "45" } },
  { "outside_fov", { vertical_fov = 20 }, { eye_height = 5 }, { "45 degrees above", "vertical_fov 20" } },
  { "outside_fov", {}, { eye_height = -8 }, { "below the eye", "vertical_fov" } },
  { "blocked", { rule = scale_by(0) }, { position = { 9, 0 } }, { "pillar" } },
  { "rule", { rule = scale_by(false), min_strength = 0.5 }, {}, { "rule" } },
  { "too_faint", { rule = scale_by(0.25), min_strength = 0.5 }, {}, { "0.25", "0.5" } },
  { "too_faint", { min_strength = 0.5 }, { visibility = 0.5 }, { "0.5" } },
}

describe("explain", function()
  for _, case in ipairs(CASES) do
    local reason, vision, changes, words = case[1], case[2], case[3], case[4]
    it(("gives %s, mentioning %s, and agrees with update"):format(reason, words[1]), function()
      vision.range, vision.fov = 10, 90
      local world, guard, thief = sight_fixture.new(vision)
      local pillar = world:add_circle { name = "pillar", position = { 7, 0 }, radius = 1 }
      guard.team = "watch"
      for field, value in pairs(changes) do
        thief[field] = value
      end
      local found = guard:explain(thief)
      assert.equal(reason, found.reason)
      assert.equal(reason == "blocked" and pillar or nil, found.obstacle)
      assert_mentions(tostring(found), { "guard", "thief" })
      assert_mentions(tostring(found), words)
      assert.is_false(guard:sees(thief))
      world:update(0.1)
      assert.equal(reason == "visible", found.visible)
      assert.equal(found.visible, guard:sees(thief))
    end)
  end

  it("gives filtered for itself, with no vision, and for a removed target", function()
    local _, guard, thief = sight_fixture.new()
    assert.equal("filtered", guard:explain(guard).reason)
    assert.equal("filtered", thief:explain(guard).reason)
    thief:remove()
    assert.equal("filtered", guard:explain(thief).reason)
  end)

  it("disregards max_targets", function()
    local world, guard, thief = sight_fixture.new { range = 10, max_targets = 1 }
    world:add_agent { name = "cat", position = { 1, 1 } }
    world:update(0.1)
    expect.names("cat", guard:visible_targets())
    assert.is_true(guard:explain(thief).visible)
  end)
end)

describe("world:check", function()
  local function sound_world()
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = { { 0, 0 }, { 0, 0 } }, cell_size = 20, position = { -10, -10 } }
    world:add_box { name = "crate", position = { 5, 5 }, size = { 2, 2, 3 }, layer = "wall" }
    world:add_agent { name = "thief", layer = "player", position = { 3, 0 }, eye_height = 1 }
    return world,
      world:add_agent {
        name = "guard",
        eye_height = 1.7,
        body = world:add_circle { radius = 0.5 },
        vision = { range = 10, targets = "player", blocked_by = { "wall", "ground", "default" } },
        hearing = { muffle = { wall = 0.5 } },
      }
  end

  it("has nothing to say of a sound world", function()
    assert.same({}, sound_world():check())
  end)

  for _, case in ipairs {
    { "a targets layer that no agent has", "vision", { range = 10, targets = "palyer" }, "palyer" },
    { "a blocked_by layer that no obstacle has", "vision", { range = 10, blocked_by = { "wall", "wal" } }, "wal" },
    { "a muffle layer that no obstacle has", "hearing", { muffle = { door = 0.5 } }, "door" },
    { "an eye inside a solid", "position", { 5, 5 }, "crate" },
    { "an eye on the floor", "eye_height", 0, "eye_height" },
  } do
    it("warns of " .. case[1], function()
      local world, guard = sound_world()
      guard[case[2]] = case[3]
      local warnings = world:check()
      assert.equal(1, #warnings)
      assert_mentions(warnings[1], { "guard", case[4] })
    end)
  end

  it("warns once of a fog whose team no agent has, for as long as the game keeps the fog", function()
    local world, guard = sound_world()
    guard.team = "red"
    local fogs = {}
    for i, team in ipairs { "red", "rde", "rde", 7, false } do
      fogs[i] = world:fog { team = team or nil, columns = 1, rows = 1 }
    end
    local warnings = world:check()
    assert.equal(3, #warnings)
    for i, team in ipairs { "nil", '"rde"', "7" } do
      assert_mentions(warnings[i], { "fog", "'team' is " .. team })
    end
    for i = 2, #fogs do
      fogs[i] = nil
    end
    memory.collect()
    assert.same({ {}, "red" }, { world:check(), fogs[1].team })
  end)

  it("does not mind eyes at height 0 in a flat game", function()
    assert.same({}, sight_fixture.new():check())
  end)
end)

describe("the sentence for a target seen through cover", function()
  it("names the cover, though no obstacle is in the way", function()
    local world, guard, thief = sight_fixture.new()
    world:add_circle { name = "bush", position = { 2, 0 }, radius = 1, opacity = 0.5 }
    local explanation = guard:explain(thief)
    assert_mentions(tostring(explanation), { "sees", "through", "bush", "0.5" })
    assert.is_nil(explanation.obstacle)
  end)

  it("tells cover from gain, and counts each obstacle once", function()
    local world, guard, thief = sight_fixture.new { range = 10, far_gain = 0 }
    thief.sight_points = { { 0, 0 }, { 0, 0 } }
    world:add_wall { points = { 0.25, -1, 0.25, 1 }, opacity = 0 }
    for x = 0.5, 4.5 do
      world:add_wall { name = "veil", points = { x, -1, x, 1 }, opacity = 0.99 }
    end
    assert_mentions(tostring(guard:explain(thief)), { "5 obstacles", "veil", "(gain there 0.5 x cover 1e-10)" })
  end)
end)

describe("the sentence for a target with sight points", function()
  -- The reason, where the target is, its sight points, and what the sentence holds.
  for _, case in ipairs {
    { "out_of_range", { 9.95, 0 }, { { 0, 0, 0.1 }, { 0, 0, 0.5 } }, "nearest sight point is 10.022 away" },
    { "outside_fov", { 3, 0 }, { { -3, 4, 1.7 }, { 0, 4, 1.7 }, { 20, 0, 1.7 } }, "sight point is 53.13 degrees" },
    { "outside_fov", { 1, 0 }, { { 0, 0, 0.7 - 1 } }, "63.435 degrees from straight ahead, being so far below" },
    { "blocked", { 11, 0 }, { { -2, 0, 1.7 } }, "sight point is 9 away" },
    { "visible", { 11, 0 }, { { 0, 0, 1.7 }, { -4, 0, 1.7 } }, "sight point is 7 away" },
  } do
    it("gives the figures of the point that was judged: " .. case[4], function()
      local world, guard, thief = sight_fixture.new()
      world:add_wall { points = { 8, -1, 8, 1 } }
      guard.eye_height, thief.eye_height, thief.position, thief.sight_points = 1.7, 1.7, case[2], case[3]
      local found = guard:explain(thief)
      assert.same({ case[1], case[2][1] }, { found.reason, found.distance })
      assert_mentions(tostring(found), { case[4] })
    end)
  end
end)

describe("a rule that returns the wrong thing", function()
  it("is named by its agent, file and line", function()
    local world, guard = sight_fixture.new()
    guard.vision = { range = 10, rule = scale_by "half" }
    local line = debug.getinfo(guard.vision.rule, "S").linedefined
    expect.error_with({ "update", tostring(guard), "explain_spec.lua:" .. line, '"half"' }, function()
      world:update(1)
    end)
  end)
end)
