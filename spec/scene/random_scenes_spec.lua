local RandomScene = require "spec.support.random_scene"
local model = require "spec.support.model.scene"
local space = require "spec.support.space"

local PLANS = {
  { style = "flat", scenes = 8, rounds = 8, queries = 25, changes = 3 },
  { style = "whole", scenes = 20, rounds = 8, queries = 25, changes = 3 },
  { style = "whole_far", scenes = 4, rounds = 8, queries = 25, changes = 3 },
  { style = "fractional", scenes = 4, rounds = 8, queries = 15, changes = 5 },
  { style = "large", scenes = 4, rounds = 4, queries = 15, changes = 60 },
  { style = "far_off", scenes = 4, rounds = 4, queries = 15, changes = 60 },
  { style = "whole_ground", scenes = 8, rounds = 4, queries = 16, changes = 2 },
  { style = "whole_far_ground", scenes = 4, rounds = 3, queries = 12, changes = 2 },
  { style = "fractional_ground", scenes = 4, rounds = 3, queries = 12, changes = 2 },
  { style = "wide_ground", scenes = 4, rounds = 2, queries = 10, changes = 3 },
}

local function record_of(paired, handle)
  for _, obstacle in ipairs(paired.obstacles) do
    if obstacle.handle == handle then
      return obstacle
    end
  end
end

-- Each check returns which way the answer went, so that a run in which all went one way fails.
local checks = {}

function checks.line_of_sight(scene)
  local paired, a = scene.paired, scene:place()
  local b, filter = space.add(a, scene:step()), scene:filter()
  local expected, culprit = true, nil
  for _, obstacle in ipairs(paired.obstacles) do
    if expected and model.blocks(paired, obstacle, a, b, filter) then
      expected, culprit = false, obstacle
    end
  end
  for _, ends in ipairs { { a, b }, { b, a } } do
    local clear, named = paired.world:line_of_sight(paired:point(ends[1]), paired:point(ends[2]), paired.filter(filter))
    local blocker = named and record_of(paired, named)
    local details = { line = ends, model = culprit, module = blocker }
    scene:check(clear == expected, "clear should be " .. tostring(expected), details)
    scene:check(clear or model.blocks(paired, blocker, a, b, filter), "the named obstacle should block", details)
  end
  return expected
end

local function check_hit(scene, hit, origin, direction, filter, details)
  local paired, unit = scene.paired, space.scale(direction, 1 / space.length(direction))
  local point, normal = space.from_world(paired.axes, hit.point), space.from_world(paired.axes, hit.normal)
  local stray = space.length(space.subtract(point, space.add(origin, space.scale(unit, hit.distance))))
  scene:check(stray <= 1e-12 * (space.length(origin) + hit.distance), "the point should be on the ray", details)
  scene:check(math.abs(space.length(normal) - 1) < 1e-9, "the normal should have length 1", details)
  scene:check(space.dot(normal, unit) < 1e-6, "the normal should face the ray", details)
  local is_seen = hit.distance == 0
    or paired.world:line_of_sight(paired:point(origin), hit.point, paired.filter(filter))
  scene:check(is_seen, "the point should be seen from the origin", details)
end

function checks.raycast(scene)
  local paired, origin, direction = scene.paired, scene:place(), scene:step()
  if space.length(direction) == 0 then
    direction = { 0, 0, -1 }
  end
  local range, filter = scene.random:pick { math.huge, scene:number(1, scene.style.spread) }, scene:filter()
  local distance, obstacle = model.raycast(paired, origin, direction, range, filter)
  local hit = paired.world:raycast(paired:point(origin), paired:point(direction), range, paired.filter(filter))
  local details = { origin = origin, direction = direction, range = range, model = { distance, obstacle } }
  details.module = hit and { hit.distance, record_of(paired, hit.obstacle) }
  scene:check((hit == nil) == (distance == nil), "both should hit, or both miss", details)
  if hit then
    local tolerance = 1e-9 * scene.style.spread + 1e-13 * space.length(origin)
    scene:check(math.abs(hit.distance - distance) <= tolerance, "the distances should agree", details)
    scene:check(hit.obstacle == obstacle.handle, "the oldest of the nearest should be hit", details)
    check_hit(scene, hit, origin, direction, filter, details)
  end
  return hit ~= nil
end

function checks.contains(scene)
  local paired, obstacle = scene.paired, scene.random:pick(scene.paired.obstacles)
  local place = space.add(obstacle.position, scene:offset(scene.style.size))
  if obstacle.heights then -- its position is a corner, from which most offsets miss it
    place = space.add(place, { scene.style.size, scene.style.size, -scene.style.size })
  end
  local expected = model.contains(paired, obstacle, place)
  local agrees = obstacle.handle:contains(paired:point(place)) == expected
  scene:check(agrees, "contains should be " .. tostring(expected), { place, obstacle })
  return expected
end

local function run(plan, check)
  local answers = { [true] = 0, [false] = 0 }
  for seed = 1, plan.scenes do
    local scene = RandomScene.new(plan.style, seed)
    for _ = 1, plan.rounds do
      for _ = 1, plan.queries do
        local answer = check(scene)
        answers[answer] = answers[answer] + 1
      end
      for _ = 1, plan.changes do
        scene:change_obstacle()
      end
      if scene.random:chance(0.5) then -- an update may rearrange the indexes
        scene.paired.world:update(1)
      end
    end
  end
  return answers
end

for _, plan in ipairs(PLANS) do
  describe(("in changing %s scenes,"):format(plan.style), function()
    for _, query in ipairs { "line_of_sight", "raycast", "contains" } do
      it(query .. " agrees with brute force", function()
        local answers = run(plan, checks[query])
        assert.is_true(math.min(answers[true], answers[false]) > 0.04 * (answers[true] + answers[false]))
      end)
    end
  end)
end
