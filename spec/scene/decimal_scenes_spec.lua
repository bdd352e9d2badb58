local DecimalCopy = require "spec.support.decimal_copy"
local RandomScene = require "spec.support.random_scene"
local model = require "spec.support.model.scene"
local outline = require "spec.support.outline"
local space = require "spec.support.space"

local SCENES = tonumber(os.getenv "PERCEPTION_SCENES") or 8
local FRAMES = {
  { name = "a grid of 1.2", unit = 1.2, shift = { 0, 0, 0 }, turn = 0 },
  { name = "a far-off grid of 0.1", unit = 0.1, shift = { 30001, -70003, 11 }, turn = 0 },
  { name = "a tiny grid", unit = 2 ^ -10, shift = { 0, 3, 0 }, turn = 0 },
  { name = "a huge grid", unit = 1e7 / 3, shift = { 7, 7, 7 }, turn = 0 },
  { name = "a turned grid", unit = 0.7, shift = { 100, 50, 3 }, turn = 31 },
}

-- A whole-number scene with no terrain, which blocks only what goes under it and so has no joints to close.
local function whole_scene(style, seed, frame)
  local scene = RandomScene.new(style, seed)
  local obstacles = scene.paired.obstacles
  for i = #obstacles, 1, -1 do
    if obstacles[i].kind == "terrain" or (obstacles[i].kind == "tiles" and frame.turn ~= 0) then
      scene.paired:remove(obstacles[i])
    end
  end
  return scene
end

-- Each check returns which way the answer went, so that a run in which all went one way fails.
local checks = {}

function checks.line_of_sight(scene, copy)
  local a = scene:place()
  local b, expected = space.add(a, scene:step()), true
  for _, obstacle in ipairs(scene.paired.obstacles) do
    expected = expected and not model.blocks(scene.paired, obstacle, a, b, {})
  end
  for _, ends in ipairs { { a, b }, { b, a } } do
    local clear, blocker = copy.world:line_of_sight(copy:point(ends[1]), copy:point(ends[2]))
    scene:check(clear == expected, "clear should be " .. tostring(expected), { ends, blocker and blocker.name })
  end
  return expected
end

function checks.raycast(scene, copy)
  local origin, step = scene:place(), scene:step()
  step = space.length(step) > 0 and step or { 0, 0, -1 }
  local distance, obstacle = model.raycast(scene.paired, origin, step, math.huge, {})
  local hit = copy.world:raycast(copy:point(origin), copy:direction(step), math.huge)
  local found = hit and hit.distance / copy.frame.unit
  local details = { origin, step, model = { distance, obstacle }, module = hit and { found, hit.obstacle.name } }
  scene:check((hit == nil) == (distance == nil), "both should hit, or both miss", details)
  -- Where a line grazes a circle, its point of contact moves by the root of the rounding.
  scene:check(not hit or math.abs(found - distance) < 1e-4, "the distances should agree", details)
  local is_seen = not hit or found < 1e-4 or copy.world:line_of_sight(copy:point(origin), hit.point)
  scene:check(is_seen, "the point should be seen from the origin", details)
  return hit ~= nil
end

-- The rays are 45 degrees apart, so they run along grid lines and through corners.
function checks.scan(scene, copy)
  local origin = scene:place()
  local depths = copy.world:scan {
    origin = copy:point(origin),
    heading = 22.5 + copy.frame.turn,
    range = 40.5 * copy.frame.unit,
    rays = 8,
  }
  for ray, depth in ipairs(depths) do
    local toward = space.toward(copy.axes, 22.5, 45 * ray - 202.5)
    local step = { math.floor(toward[1] + 0.5), math.floor(toward[2] + 0.5), 0 }
    local distance = model.raycast(scene.paired, origin, step, 40.5, {}) or -1
    local found = depth < 0 and -1 or depth / copy.frame.unit
    scene:check(math.abs(found - distance) < 1e-4, "the depths should agree", { origin, step, distance, found })
  end
  return depths[1] < 0
end

function checks.view(scene, copy)
  local origin, heading, unit = scene:place(), 45 * scene.random:whole(0, 7), copy.frame.unit
  local exact = scene.paired.world:view { origin = scene.paired:point(origin), heading = heading, range = 30.3 }
  local view = copy.world:view { origin = copy:point(origin), heading = heading + copy.frame.turn, range = 30.3 * unit }
  scene:check(math.abs(exact:area() - view:area() / unit ^ 2) < 0.5, "the areas should agree", { origin, heading })
  -- A spike has no area, but its tip is far from the true outline. That of a wall seen end on points inward.
  local polygon = exact:polygon()
  for _, corner in ipairs(outline.corners(view:polygon())) do
    local place = copy:original { corner[1], corner[2], 0 }
    local is_within = exact:contains(scene.paired:point(place)) or outline.distance(polygon, place) < 0.05
    scene:check(is_within, "no spike should leave the view", { origin, heading, place })
  end
  return exact:area() > 1000
end

for _, frame in ipairs(FRAMES) do
  describe(("on %s,"):format(frame.name), function()
    for _, query in ipairs { "line_of_sight", "raycast", "scan", "view" } do
      it(query .. " gives the answers of whole numbers", function()
        local answers = { [true] = 0, [false] = 0 }
        for _, style in ipairs { "flat", "whole", "whole_ground" } do
          for seed = 1, SCENES do
            local scene = whole_scene(style, seed, frame)
            local copy = DecimalCopy.new(scene.paired, frame)
            for _ = 1, (query == "scan" and 8 or 40) do
              local answer = checks[query](scene, copy)
              answers[answer] = answers[answer] + 1
            end
          end
        end
        assert.is_true(math.min(answers[true], answers[false]) > 0.04 * (answers[true] + answers[false]))
      end)
    end
  end)
end
