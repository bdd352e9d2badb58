local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local RandomScene = require "spec.support.random_scene"
local ground = require "spec.support.model.ground"
local ground_fixtures = require "spec.support.ground_fixtures"
local model = require "spec.support.model.scene"
local space = require "spec.support.space"

local SIDES, SLACK = 12, 1e-8

local function random_site(random, method)
  local site = { position = { random:real(-6, 6), random:real(-6, 6), random:real(-9, 9) }, method = method }
  site.heading, site.margin = random:pick { 0, 90, random:real(-360, 360) }, random:pick { 0, random:real(0, 0.5) }
  site.max_slope, site.max_step = random:maybe(0.5, random:real(30, 70)), random:maybe(0.6, random:real(0.3, 2))
  site.radius = random:maybe(0.3, random:real(0.1, 1.5))
  site.size = not site.radius and { random:real(0.1, 3), random:real(0.1, 2), 1 } or nil
  return site
end

-- The least and the most that the site can be judged on. They differ for a circle, which lies between two polygons.
local function surveys(axes, faces, site)
  local survey
  if site.method == "probes" then
    survey = ground.survey_places(faces, ground.probes(axes, site, site.margin))
  elseif site.size then
    survey = ground.survey_area(faces, ground.rectangle(axes, site, site.margin))
  else
    local radius = site.radius + site.margin
    return ground.survey_area(faces, ground.regular_polygon(axes, site, radius, SIDES)),
      ground.survey_area(faces, ground.regular_polygon(axes, site, radius / math.cos(math.pi / SIDES), SIDES))
  end
  return survey, survey
end

local function reason_for(site, survey)
  return (not survey.covered and "no_ground")
    or (survey.slope > (site.max_slope or 90) and "slope")
    or (survey.step > (site.max_step or math.huge) and "step")
    or "ok"
end

local function is_between(low, value, high)
  return value >= low - SLACK and value <= high + SLACK
end

local function has_probe(axes, faces, probes, place)
  local top, face = ground.highest(faces, place)
  for _, probe in ipairs(probes) do
    local point = space.from_world(axes, probe.point)
    if space.length(space.subtract(point, { place[1], place[2], top or point[3] })) < SLACK then
      return probe.hit == (top ~= nil) and (not top or is_between(face.slope, probe.slope, face.slope))
    end
  end
  return false
end

local function faces_near(faces, place)
  local near = {}
  for _, face in ipairs(faces) do
    near[#near + 1] = (face[1][1] - place[1]) ^ 2 + (face[1][2] - place[2]) ^ 2 < 4.3 ^ 2 and face or nil
  end
  return near
end

local function check_site(paired, faces, site)
  local axes, least, most = paired.axes, surveys(paired.axes, faces, site)
  local _, report = paired.world:can_place(ground_fixtures.fields_of(paired, site))
  local function check(holds, claim)
    if not holds then
      error(("%s in %s: %s"):format(claim, axes, PairedWorld.describe { site = site, model = least, module = report }))
    end
  end
  local reason, lenient, strict = report.reason or "ok", reason_for(site, least), reason_for(site, most)
  check(reason == lenient or lenient ~= strict, "the reason should be " .. lenient)
  if most.covered then
    check(is_between(least.slope, report.slope, most.slope), "the slope should agree")
    check(is_between(least.step, report.step, most.step), "the step should agree")
    check(is_between(most.low, report.lowest, least.low), "the lowest should agree")
    check(is_between(least.high, report.highest, most.high), "the highest should agree")
    check(is_between(most.low, report.height, most.high), "the height should be the ground's")
  end
  for _, place in ipairs(site.method == "probes" and ground.probes(axes, site, site.margin) or {}) do
    check(#report.probes == 8 and has_probe(axes, faces, report.probes, place), "each probe should be listed")
  end
  return reason
end

describe("can_place agrees with brute force", function()
  for _, method in ipairs { "exact", "probes" } do
    for _, kind in ipairs { "hills", "holed_mesh" } do
      it(("by %s on %s"):format(method, kind), function()
        local reasons = {}
        for seed, axes in ipairs(space.AXES) do
          local random, paired = Random.new(seed), PairedWorld.new(axes)
          local record = paired:add(ground_fixtures[kind](random))
          local faces = ground.faces(axes, record, record.position, 99)
          for _ = 1, 12 do
            local site = random_site(random, method)
            reasons[check_site(paired, faces_near(faces, site.position), site)] = true
          end
        end
        assert.same({ ok = true, no_ground = true, slope = true, step = true }, reasons)
      end)
    end
  end

  for _, style in ipairs { "flat", "whole", "whole_far", "fractional" } do
    it(("on what a building collides with in %s scenes"):format(style), function()
      local refused = 0
      for seed = 1, 8 do
        local scene = RandomScene.new(style, seed)
        local paired = scene.paired
        for _ = 1, 20 do
          local site, filter = { position = scene:place(), heading = scene:heading() }, scene:filter()
          site.radius = scene.random:maybe(0.3, scene:length())
          site.size = not site.radius and scene:box_size() or nil
          local oldest
          for _, obstacle in ipairs(paired.obstacles) do
            if not oldest and model.passes(filter, obstacle) and ground.collides(paired, site, obstacle) then
              oldest = obstacle
            end
          end
          local fields = ground_fixtures.fields_of(paired, site)
          fields.blocked_by, fields.ignore = filter.blocked_by, PairedWorld.filter(filter).ignore
          fields.method = scene.random:pick { "exact", "probes" }
          local ok, report = paired.world:can_place(fields)
          local agrees = ok == not oldest and report.obstacle == (oldest and oldest.handle)
          scene:check(
            agrees,
            "the oldest overlap should be named",
            { site, oldest, module = report.obstacle and report.obstacle.name }
          )
          refused = refused + (ok and 0 or 1)
          if scene.random:chance(0.3) then
            scene:change_obstacle()
          end
        end
      end
      assert.is_true(refused > 15 and refused < 145)
    end)
  end
end)
