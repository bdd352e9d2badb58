local Random = require "spec.support.random"
local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local perception = require "perception"
local senses = require "spec.support.model.senses"
local space = require "spec.support.space"

local EYES = perception.vision { range = 1e9 }

describe("opacity_depth", function()
  local world, guard, thief
  before_each(function()
    world = perception.world { axes = "z-up" }
    guard = world:add_agent { vision = EYES }
    thief = world:add_agent { position = { 16, 0 } }
  end)

  local function assert_strength(expected)
    assert.near(expected, guard:explain(thief).strength, 1e-9)
  end

  for kind, fields in pairs {
    box = { size = { 4, 2 } },
    circle = { radius = 2 },
    sphere = { radius = 2 },
    polygon = { points = { -3, -1, -2, -1, -2, 1, 0, 1, 0, -1, 3, -1, 3, 2, -3, 2 } },
    tiles = { cells = { "##.##", "##.##" }, position = { 4, -1 } },
    terrain = { heights = { { -1, 1, -1 }, { -1, 1, -1 } }, cell_size = 4, position = { 4, -1 } },
  } do
    it("dims by the length inside a " .. kind, function()
      fields.position, fields.opacity, fields.opacity_depth = fields.position or { 8, 0 }, 0.5, 2
      local smoke = world["add_" .. kind](world, fields)
      assert_strength(0.25)
      assert.matches(tostring(smoke), tostring(guard:explain(thief)), 1, true)
      smoke.opacity_depth = 8
      assert_strength(math.sqrt(0.5))
    end)
  end

  it("counts from an eye inside, and up to where a line leaves by the top", function()
    world:add_box { size = { 100, 100, 4 }, position = { 0, 0, -1 }, opacity = 0.5, opacity_depth = 1 }
    thief.position = { 3, 0 }
    assert_strength(0.125)
    thief.position = { 40, 0, 30 }
    assert_strength(0.5 ^ 5)
    thief.position = { 0, 0 }
    assert_strength(1)
  end)

  it("follows a line far under terrain and out of its side", function()
    world:add_terrain { heights = { { 0, 0 }, { 0, 0 } }, cell_size = 3, opacity = 0.5, opacity_depth = 100 }
    guard.position, thief.position = { 0, 1, 0 }, { 4, 1, -400 }
    assert_strength(0.5 ^ (0.75 * math.sqrt(160016) / 100))
  end)

  it("takes nothing from a line that only touches, which is not said to be dimmed", function()
    world:add_circle { position = { 8, 2 }, radius = 2, opacity = 0.5, opacity_depth = 1 }
    assert.equal(1, guard:explain(thief).strength)
    assert.not_matches("circle", tostring(guard:explain(thief)))
  end)

  it("does nothing while the solid is opaque, or once it is nil", function()
    local smoke = world:add_box { position = { 8, 0 }, size = { 4, 2 }, opacity_depth = 1 }
    assert.same({ "blocked", 1 }, { guard:explain(thief).reason, smoke.opacity_depth })
    smoke.opacity, smoke.opacity_depth = 0.5, nil
    assert.is_nil(smoke.opacity_depth)
    assert_strength(0.5)
  end)

  it("dims light, and leaves sound alone", function()
    world:add_box { position = { 8, 0 }, size = { 4, 2 }, opacity = 0.5, opacity_depth = 2, layer = "smoke" }
    world:add_light { range = 100, far_gain = 1 }
    world.ambient, guard.hearing = 0, { muffle = { smoke = 0.5 } }
    assert.equal(0.25, world:light_at(thief))
    local heard = 0
    guard:on("hear", function()
      heard = heard + 1
    end)
    world:noise { position = thief, range = 32 }
    world:noise { position = thief, range = 31 }
    world:update(1)
    assert.equal(1, heard)
  end)

  it("agrees with the host's power function, from the thinnest smoke to the thickest", function()
    local smoke, random = world:add_box { size = { 100, 100 } }, Random.new(1)
    for _ = 1, 2000 do
      smoke.opacity = random:pick { random:real(0, 1), 10 ^ random:real(-17, 0), 1 - 10 ^ random:real(-15, 0) }
      smoke.opacity_depth = random:pick { 10 ^ random:real(-2, 4), 10 ^ random:real(-99, 12) }
      local expected = (1 - smoke.opacity) ^ (16 / smoke.opacity_depth)
      assert.near(expected, guard:explain(thief).strength, 1e-12 * expected + 1e-300)
    end
  end)

  it("is a positive number, and only a solid has it", function()
    local box, wall = world:add_box { size = { 1, 1 }, opacity_depth = 2 }, world:add_wall { points = { 0, 0, 1, 1 } }
    for _, wrong in ipairs { 0, -1, 0 / 0, math.huge, "2", true } do
      expect.error_with({ "'opacity_depth'", "positive" }, function()
        box.opacity_depth = wrong
      end)
    end
    assert.same({ 2 }, { box.opacity_depth, wall.opacity_depth })
    expect.error_with({ "'opacity_depth'", "is not a field of" }, function()
      wall.opacity_depth = 1
    end)
    expect.error_with({ "opacity_depth" }, function()
      world:add_mesh { vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, triangles = { 1, 2, 3 }, opacity_depth = 1 }
    end)
  end)
end)

-- Makes all solids smoke, and takes out the rest.
local function fill_with_smoke(scene)
  for _, obstacle in ipairs(scene.paired.obstacles) do
    if obstacle.kind == "wall" or obstacle.kind == "mesh" then
      scene.paired:set(obstacle, "enabled", false)
    elseif not obstacle.opacity or scene.random:chance(0.2) then
      scene.paired:set(obstacle, "opacity", scene.random:real(0.1, 0.6))
      scene.paired:set(obstacle, "opacity_depth", scene.style.size * scene.random:real(0.5, 3))
    end
  end
end

-- Returns how many of the lines between a few agents are dimmed.
local function check_smoke(scene)
  local paired, agents, in_update, dimmed = scene.paired, {}, {}, 0
  local vision = perception.vision {
    extends = EYES,
    rule = function(observer, target, sighting)
      in_update[observer.name .. target.name] = sighting.strength
    end,
  }
  for i = 1, 5 do
    local place = i > 1 and space.add(agents[i - 1].position, scene:step()) or scene:place()
    agents[i] = paired:add { kind = "agent", name = "agent" .. i, position = place, vision = vision }
  end
  paired.world:update(1)
  for i, a in ipairs(agents) do
    for j = 1, i - 1 do
      local b = agents[j]
      local expected, found = senses.let_through(paired, a.position, b.position), in_update[a.name .. b.name]
      local details = { a.position, b.position, expected, found }
      scene:check(math.abs(found - expected) <= 1e-6 * expected, "the strength should agree", details)
      scene:check(found == in_update[b.name .. a.name], "both directions should have the same bits", details)
      scene:check(found == a.handle:explain(b.handle).strength, "explain should have the same bits", details)
      dimmed = dimmed + (found < 1 and 1 or 0)
    end
  end
  for _, agent in ipairs(agents) do
    paired:remove(agent)
  end
  return dimmed
end

describe("smoke agrees with brute force", function()
  local SCENES = { flat = 8, whole = 16, whole_far = 4, fractional = 8, large = 2, fractional_ground = 8 }
  for style, scenes in pairs(SCENES) do
    it(("in changing %s scenes"):format(style), function()
      local dimmed = 0
      for seed = 1, scenes do
        local scene = RandomScene.new(style, seed)
        for _ = 1, 8 do
          fill_with_smoke(scene)
          dimmed = dimmed + check_smoke(scene)
          scene:change_obstacle()
          scene:change_obstacle()
        end
      end
      assert.is_true(dimmed > 8 * scenes)
    end)
  end
end)
