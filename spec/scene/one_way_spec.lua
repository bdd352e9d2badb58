local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local fog_check = require "spec.support.fog_check"
local model = require "spec.support.model.scene"
local outline = require "spec.support.outline"
local perception = require "perception"
local senses = require "spec.support.model.senses"
local sight = require "spec.support.model.sight"
local space = require "spec.support.space"

for _, axes in ipairs(space.AXES) do
  describe(("in %s axes, a one-way wall"):format(axes), function()
    local function at(first, second, up)
      return space.to_world(axes, { first, second, up or 0 })
    end

    -- `outside` is on the side that it blocks, and `inside` on the other.
    local world, mirror, outside, inside
    before_each(function()
      world = perception.world { axes = axes }
      local side = perception.side(at(0, -50), at(0, 1), at(-4, 0), axes)
      mirror = world:add_wall { points = { 0, -50, 0, 50 }, blocks_from = side, layer = "mirror" }
      outside = world:add_agent { position = at(-4, 0), team = "out", vision = { range = 20, fov = 360 } }
      inside = world:add_agent { position = at(4, 0), team = "in", vision = { range = 20, fov = 360 } }
    end)

    local function assert_only_sees(observer, target)
      world:update(1)
      assert.same({ true, false }, { observer:sees(target), target:sees(observer) })
      assert.same({ true, false }, { observer:can_see(target), target:can_see(observer) })
      assert.same({ true, false }, { world:line_of_sight(observer, target), (world:line_of_sight(target, observer)) })
      assert.equal(mirror, target:explain(observer).obstacle)
      assert.is_nil(world:raycast(observer, target.position))
      assert.equal(4, world:raycast(target, observer.position).distance)
      for _, method in ipairs { "exact", "rays" } do
        assert.is_true(observer:view({ method = method }):contains(target))
        assert.is_false(target:view({ method = method }):contains(observer))
      end
    end

    it("blocks from the side that perception.side names, and can be changed or turned", function()
      assert_only_sees(inside, outside)
      mirror.blocks_from = mirror.blocks_from == "left" and "right" or "left"
      assert_only_sees(outside, inside)
      mirror.heading = 180
      assert_only_sees(inside, outside)
      mirror.blocks_from = nil
      assert.same({ false, false }, { inside:can_see(outside), outside:can_see(inside), mirror.blocks_from })
    end)

    it("does not block what starts in line with it", function()
      assert.is_true(world:line_of_sight(at(0, -60), at(0, 60)))
      assert.is_true(world:line_of_sight(at(0, 0), at(0, 10)))
      assert.is_nil(world:raycast(at(0, 60), at(0, -1)))
    end)

    it("stops or dims the light of a lamp on that side", function()
      world.ambient = 0
      local lamp = world:add_light { position = outside, range = 20, far_gain = 1 }
      assert.equal(0, world:light_at(inside))
      mirror.opacity = 0.75
      assert.equal(0.25, world:light_at(inside))
      lamp.position = inside
      assert.equal(1, world:light_at(outside))
    end)

    it("hides the whole of a target that leans on it, and none of one seen through it", function()
      inside.position, inside.radius, outside.position = at(0.1, 0), 1, at(-1, 10)
      assert.same({ "blocked", mirror }, { outside:explain(inside).reason, outside:explain(inside).obstacle })
      outside.vision = { range = 20, fov = 1 }
      outside:turn_toward(at(-0.9, -0.1)) -- only the side point that pokes through is in this cone
      assert.same({ "blocked", mirror }, { outside:explain(inside).reason, outside:explain(inside).obstacle })
      inside.position, outside.position, outside.radius = at(1, 10), at(-0.1, 0), 1
      assert.equal(1, inside:explain(outside).strength)
    end)

    it("is an ordinary wall to sound and to placement", function()
      local heard = 0
      world:on("hear", function()
        heard = heard + 1
      end)
      for _, agent in ipairs { inside, outside } do
        agent.hearing = { muffle = { mirror = 0.5 } }
        world:noise { position = agent, source = agent, range = 15 }
        world:noise { position = agent, source = agent, range = 16 }
      end
      world:update(1)
      assert.equal(2, heard)
      world:add_box { size = at(40, 40, 1), position = at(0, 0, -1), layer = "ground" }
      for _, method in ipairs { "exact", "probes" } do
        for _, first in ipairs { -0.5, 0.5 } do
          local _, report = world:can_place { position = at(first, 0), radius = 1, method = method }
          assert.equal(mirror, report.obstacle)
        end
      end
    end)
  end)
end

describe("blocks_from", function()
  it("is left or right, and only a wall has it", function()
    local world = perception.world()
    local wall = world:add_wall { points = { 0, 0, 1, 1 }, blocks_from = "left" }
    for _, wrong in ipairs { "center", 1, true } do
      expect.error_with({ "blocks_from" }, function()
        wall.blocks_from = wrong
      end)
    end
    local box = world:add_box { size = { 1, 1 } }
    assert.same({ "left" }, { wall.blocks_from, box.blocks_from })
    expect.error_with({ "'blocks_from'", "is not a field of" }, function()
      box.blocks_from = "left"
    end)
  end)

  it("makes a closed wall that is seen out of and not into, even through its corners", function()
    local world = perception.world()
    world:add_wall { points = { -1, -1, 1, -1, 1, 1, -1, 1 }, closed = true, blocks_from = "left" }
    for _, place in ipairs { { 3, 3 }, { -3, 3 }, { 3, 0 }, { 3, 1 }, { -2, -2 } } do
      assert.same({ true, false }, { world:line_of_sight({ 0, 0 }, place), (world:line_of_sight(place, { 0, 0 })) })
    end
  end)
end)

-- Each check adds the model's answers to a tally, so that a run in which all went one way fails.
local checks = {}

function checks.lines_and_rays(scene, tally)
  local paired = scene.paired
  for _ = 1, 20 do
    local a, step, filter = scene:place(), scene:step(), scene:filter()
    local b = space.add(a, step)
    local expected = model.is_clear(paired, a, b, filter)
    local clear, named = paired.world:line_of_sight(paired:point(a), paired:point(b), paired.filter(filter))
    scene:check(clear == expected and clear == not named, "clear should be " .. tostring(expected), { a, b })
    for _, obstacle in ipairs(paired.obstacles) do
      local is_right = obstacle.handle ~= named or model.blocks(paired, obstacle, a, b, filter)
      scene:check(is_right, "the named obstacle should block", { a, b, obstacle })
    end
    if space.length(step) > 0 then
      local distance = model.raycast(paired, a, step, math.huge, filter)
      local hit = paired.world:raycast(paired:point(a), paired:point(step), math.huge, paired.filter(filter))
      scene:check(math.abs((hit and hit.distance or -1) - (distance or -1)) < 1e-5, "the ray should agree", { a, step })
    end
    tally(expected)
  end
end

function checks.updates(scene, tally)
  local paired, expected = scene.paired, {}
  for _, observer in ipairs(paired.agents) do
    for _, target in ipairs(paired.agents) do
      local sees = sight.sees(paired, observer, target, observer.handle:sees(target.handle))
      expected[#expected + 1] = { observer, target, not not sees }
      local is_visible = observer.handle:explain(target.handle).reason == "visible"
      scene:check(is_visible == not not sees, "explain should agree", { observer, target })
    end
  end
  paired.world:update(0.1)
  for _, pair in ipairs(expected) do
    scene:check(pair[1].handle:sees(pair[2].handle) == pair[3], "sees should agree", pair)
    tally(pair[3])
  end
end

-- The bearings are at no round angle, so the rays miss the corners of whole-number scenes.
function checks.views_and_scans(scene, tally)
  local paired, eye, rays = scene.paired, scene:place(), 12
  local cone = { origin = paired:point(eye), heading = scene.random:real(0, 360), range = scene.style.spread }
  local view = paired.world:view(cone)
  cone.rays = rays
  local polygon, scan = view:polygon(), paired.world:scan(cone)
  for ray = 1, rays do
    local direction = space.toward(paired.axes, cone.heading, 360 * (ray - 0.5) / rays - 180)
    local distance = model.raycast(paired, eye, direction, cone.range, {})
    scene:check(math.abs(scan[ray] - (distance or -1)) < 1e-5, "the scan should agree", { eye, direction, distance })
    local along = scene.random:real(0, cone.range)
    local place, is_seen = space.add(eye, space.scale(direction, along)), along < (distance or math.huge)
    local agrees = view:contains(paired:point(place)) == is_seen or outline.distance(polygon, place) <= cone.range / 500
    scene:check(agrees, "the view should agree", { eye, place, distance })
    tally(is_seen)
  end
end

function checks.fog(scene, tally)
  local paired, spread = scene.paired, scene.style.spread
  local vision = { range = spread, fov = 360 }
  local scout = paired.world:add_agent { position = paired:point(scene:place()), team = "scouts", vision = vision }
  local corner = paired:point(space.subtract(scene.style.centre or { 0, 0, 0 }, { spread, spread, 0 }))
  local fog = paired.world:fog { team = "scouts", position = corner, columns = 8, rows = 8, cell_size = spread / 4 }
  local visible = fog_check.run(paired.world, paired.axes, fog, { scout }, paired.world:obstacles())
  tally(visible > 2)
  scout:remove()
end

function checks.light(scene, tally)
  local paired = scene.paired
  paired.ambient, paired.world.ambient = 0, 0
  for _, obstacle in ipairs(paired.obstacles) do
    paired:set(obstacle, "opacity", obstacle.blocks_from and scene.random:pick { 0.5, 1 } or 1)
  end
  for _ = 1, 8 do
    local light = { kind = "light", position = scene:place(), heading = 0, enabled = true, brightness = 0.125 }
    light.range = 2 * scene.style.spread
    paired:add(light)
  end
  for _ = 1, 3 do
    local place = scene:place()
    local expected, found = senses.light_at(paired, place), paired.world:light_at(paired:point(place))
    scene:check(math.abs(found - expected) < 1e-7, "the light should agree", { place, expected, found })
    tally(expected > 0.05)
  end
  while paired.lights[1] do
    paired:remove(paired.lights[1])
  end
end

local function swing_doors(scene)
  for _, obstacle in ipairs(scene.paired.obstacles) do
    if obstacle.kind == "wall" and scene.random:chance(obstacle.blocks_from and 0.2 or 0.6) then
      scene.paired:set(obstacle, "blocks_from", scene.random:maybe(0.9, scene.random:pick { "left", "right" }))
    elseif obstacle.kind == "wall" and scene.random:chance(0.3) then
      scene.paired:set(obstacle, "heading", scene:heading())
    end
  end
end

-- With `only_walls`, the indexes take their shortcuts for levels of walls.
local PLANS = {
  { style = "flat", walls = 8, scenes = 4 },
  { style = "flat", walls = 20, scenes = 4, only_walls = true },
  { style = "whole", walls = 10, scenes = 4 },
  { style = "whole_far", walls = 10, scenes = 2 },
  { style = "fractional", walls = 20, scenes = 4 },
  { style = "large", walls = 40, scenes = 1 },
}

local function build(plan, seed)
  local scene = RandomScene.new(plan.style, seed)
  while plan.only_walls and scene.paired.obstacles[1] do
    scene.paired:remove(scene.paired.obstacles[1])
  end
  for _ = 1, plan.walls do
    scene:add_obstacle("wall")
  end
  if not plan.only_walls then -- one that is too long for a grid
    local points, position = { -60000, 0, 60000, 0 }, scene:place()
    local long = scene:record "wall"
    long.points, long.position, long.reach, long.blocks_from = points, position, 60000, "left"
    scene.paired:add(long)
  end
  return scene
end

describe("among one-way doors that swing,", function()
  for _, name in ipairs { "lines_and_rays", "updates", "views_and_scans", "fog", "light" } do
    it(name .. " agree with brute force", function()
      local answers = { [true] = 0, [false] = 0 }
      local function tally(answer)
        answers[answer] = answers[answer] + 1
      end
      for _, plan in ipairs(PLANS) do
        for seed = 1, plan.scenes do
          local scene = build(plan, seed)
          if name == "updates" then
            scene:add_agents()
          end
          for _ = 1, 8 do
            swing_doors(scene)
            checks[name](scene, tally)
            scene:change_obstacle()
          end
        end
      end
      assert.is_true(math.min(answers[true], answers[false]) > 20)
    end)
  end
end)
