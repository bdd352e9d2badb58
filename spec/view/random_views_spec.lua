local PairedWorld = require "spec.support.paired_world"
local RandomScene = require "spec.support.random_scene"
local expect = require "spec.support.expect"
local outline = require "spec.support.outline"
local random_view = require "spec.support.random_view"
local space = require "spec.support.space"

-- `walls` are added to the style's own obstacles, so that many touch, cross, overlap and line up.
local PLANS = {
  { style = "flat", scenes = 12, walls = 12 },
  { style = "whole", scenes = 12, walls = 8 },
  { style = "whole_far", scenes = 4, walls = 8 },
  { style = "fractional", scenes = 8, walls = 0 },
  { style = "large", scenes = 4, walls = 0 },
  { style = "far_off", scenes = 4, walls = 0 },
}
local VIEWS, POINTS = 12, 32

local function each_scene(plan, visit)
  for seed = 1, plan.scenes do
    local scene = RandomScene.new(plan.style, seed)
    for _ = 1, plan.walls do
      scene:add_obstacle("wall")
    end
    visit(scene)
  end
end

local function add_observer(scene)
  local fields, eye = random_view.fields(scene)
  local eye_height = scene.style.whole and scene:height() or 0
  local vision = { range = fields.range, fov = fields.fov, peripheral_range = fields.peripheral_range }
  vision.blocked_by = fields.blocked_by
  local position = space.subtract(eye, { 0, 0, eye_height })
  local record = { kind = "agent", position = position, heading = fields.heading, eye_height = eye_height }
  record.vision = vision
  return scene.paired:add(record), eye
end

-- On the eye's level: anywhere in reach, close to one of the view's corners, or where the scene has its corners.
local function random_point(scene, eye, range, polygon)
  local random, centre, spread = scene.random, eye, range * scene.random:pick { 0.1, 0.4, 1.1 }
  if #polygon > 0 and random:chance(0.4) then
    local index = 2 * random:whole(1, #polygon / 2)
    centre, spread = { polygon[index - 1], polygon[index] }, range * random:pick { 0.005, 0.03 }
  elseif random:chance(0.2) then
    centre, spread = scene:place(), 0
  end
  return { centre[1] + random:real(-spread, spread), centre[2] + random:real(-spread, spread), eye[3] }
end

-- Along a wall, past a corner or down the cone's edge, one line can differ from its neighbours and have no area.
local function grazes(paired, observer, eye, place, seen)
  local aside = space.scale({ eye[2] - place[2], place[1] - eye[1], 0 }, 1e-6)
  return observer:can_see(paired:point(space.add(place, aside))) ~= seen
    or observer:can_see(paired:point(space.subtract(place, aside))) ~= seen
end

local function check_against_sight(scene, answers)
  local paired, record, eye = scene.paired, add_observer(scene)
  local observer, vision = record.handle, record.vision
  local view = observer:view()
  local polygon, tolerance = view:polygon(), math.max(vision.range, vision.peripheral_range or 0) / 1000
  for index = 1, POINTS do
    local place = random_point(scene, eye, vision.range, polygon)
    local point, details = paired:point(place), { observer = record, place = place }
    local seen, contained = observer:can_see(point), view:contains(point)
    local is_eye = place[1] == eye[1] and place[2] == eye[2]
    local excused = seen == contained
      or is_eye
      or outline.distance(polygon, place) <= tolerance
      or grazes(paired, observer, eye, place, seen)
    scene:check(excused, "contains should be " .. tostring(seen), details)
    if index % 8 == 0 and outline.surrounds(polygon, place) ~= contained then
      local is_on_outline = outline.distance(polygon, place) <= 1e-3 * tolerance
      scene:check(is_on_outline or is_eye, "contains should agree with the polygon", details)
    end
    answers[seen] = answers[seen] + 1
  end
  paired:remove(record)
end

local function check_outline(scene)
  local axes, fields, eye = scene.paired.axes, random_view.fields(scene)
  fields.method = scene.random:pick { "exact", "exact", "rays" }
  fields.resolution = fields.method == "rays" and 0.2 or nil
  local view = scene.paired.world:view(fields)
  local polygon = view:polygon()
  local slack = fields.range * (1e-9 * fields.range + 1e-13 * space.length(eye))
  scene:check(math.abs(outline.area(polygon) - view:area()) <= 10 * slack, "the area should be the polygon's", fields)

  local ahead, right = space.forward(axes, 0), space.toward(axes, 0, 90)
  local sign, swept = space.cross(ahead, right)[3], 0
  outline.each_edge(polygon, eye, function(ax, ay, bx, by)
    local turn = sign * (ax * by - ay * bx)
    scene:check(turn >= -slack, "the corners should go from left to right", fields)
    swept = swept + (turn > slack and space.angle({ ax, ay, 0 }, { bx, by, 0 }) or 0)
  end)
  local widest = fields.peripheral_range and 360 or fields.fov
  scene:check(swept <= widest + 1e-4, "the corners should sweep the fov at most once", fields)
  if widest < 360 and #polygon > 0 then
    scene:check(polygon[1] == eye[1] and polygon[2] == eye[2], "the eye should come first", fields)
  end
end

for _, plan in ipairs(PLANS) do
  describe(("in changing %s scenes, a view"):format(plan.style), function()
    it("contains the points off its outline that the agent can see", function()
      local answers = { [true] = 0, [false] = 0 }
      each_scene(plan, function(scene)
        for _ = 1, VIEWS do
          check_against_sight(scene, answers)
          scene:change_obstacle()
        end
      end)
      assert.is_true(math.min(answers[true], answers[false]) > 0.1 * (answers[true] + answers[false]))
    end)

    it("runs once from left to right round the area it reports", function()
      each_scene(plan, function(scene)
        for _ = 1, VIEWS / 3 do
          check_outline(scene)
        end
      end)
    end)
  end)
end

describe("every bit of a view, a fan and a scan", function()
  local function answers_of(world, cones)
    local answers = {}
    for i, cone in ipairs(cones) do
      local view = world:view(cone)
      answers[i] = { area = { view:area() }, polygon = view:polygon(), scan = world:scan(cone) }
      cone.method = "rays"
      answers[i].fan, cone.method = world:view(cone):polygon(), nil
    end
    return answers
  end

  local function check_same(scene, cones, expected, world)
    for i, answer in ipairs(answers_of(world, cones)) do
      for kind, numbers in pairs(answer) do
        local is_same, problem = pcall(expect.numbers, expected[i][kind], numbers, 0)
        scene:check(is_same, ("the %s should be the same: %s"):format(kind, tostring(problem)), cones[i])
      end
    end
  end

  local function random_cones(scene, count)
    local cones = {}
    for i = 1, count do
      cones[i] = random_view.cone(scene)
      cones[i].ignore = nil
    end
    return cones
  end

  for _, style in ipairs { "flat", "fractional", "large" } do
    it(("depends only on what a %s world holds, not on its past"):format(style), function()
      for seed = 1, 4 do
        local scene = RandomScene.new(style, seed)
        local world, fresh = scene.paired.world, PairedWorld.new(scene.paired.axes)
        for round = 1, 12 do
          for _ = 1, scene.style.obstacles / 6 do
            scene:change_obstacle()
          end
          world:view(random_cones(scene, 1)[1])
          if round % 3 == 1 then
            world:update(0.1)
          end
        end
        local cones = random_cones(scene, 6)
        local answers = answers_of(world, cones)
        for _, cone in ipairs(random_cones(scene, 20)) do
          world:view(cone)
          world:scan(cone)
          world:update(0.1)
        end
        check_same(scene, cones, answers, world)

        for _, obstacle in ipairs(scene.paired.obstacles) do
          fresh:add(obstacle)
        end
        check_same(scene, cones, answers, fresh.world)
      end
    end)
  end
end)
