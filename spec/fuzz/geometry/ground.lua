-- Holds `ground_at` against each obstacle alone, and `can_place` against `ground_at`.
local expect = require("spec.fuzz.geometry.level").expect
local vec = require("perception").vec

local function check_ground(level, point)
  local function ground(world)
    return world:ground_at(point)
  end
  local found, highest = level:ask("ground", ground, point), nil
  for _, entry in ipairs(level.entries) do
    local own = ground(entry.alone)
    highest = own and math.max(own.point.z, highest or -math.huge) or highest
  end
  expect((found and found.point.z) == highest, "the ground is the highest surface", point, found, highest)
  return found and level.draws:remember(found.point)
end

local function has_round_ground(level)
  for _, entry in ipairs(level.entries) do
    if entry.fields.radius and entry.fields.layer == "ground" then
      return true
    end
  end
  return false
end

local function check_samples(level, plan, report, margin)
  local draws, low, high = level.draws, math.huge, -math.huge
  for _ = 1, 12 do
    local half = plan.radius and vec(0.7, 0.7) * plan.radius or plan.size * 0.49
    local point = plan.position + (half * vec(draws:real(-1, 1), draws:real(-1, 1))):rotated(plan.heading)
    local ground = level.world:ground_at(point)
    expect(ground, "there is ground under all of a site", plan, report, point)
    low, high = math.min(low, ground.point.z), math.max(high, ground.point.z)
  end
  expect(high - low <= report.step + 100 * margin, "a step spans all the ground", plan, report, low, high)
end

-- A footprint whose area rounds to 0 is refused.
local function side(draws)
  return math.max(draws:size(5), 1e-100)
end

local function check_site(level, position)
  local draws, margin = level.draws, level:margin()
  local plan = { position = position, heading = draws:heading(), method = draws:pick { "exact", "exact", "probes" } }
  plan.radius = draws:maybe(0.3, side(draws))
  plan.size = not plan.radius and vec(side(draws), side(draws), draws:size(3)) or nil
  local report = level:ask("verdict", function(world)
    return select(2, world:can_place(plan))
  end, plan)
  expect(report.step >= 0 and report.slope >= 0 and report.slope <= 90, "a report is in range", plan, report)
  if margin and plan.method == "exact" and report.reason ~= "no_ground" then
    expect(report.step <= 50 * draws.unit, "a step is within the level's heights", plan, report)
    if level.world:ground_at(position) and not has_round_ground(level) then
      check_samples(level, plan, report, margin)
    end
  end
end

return function(level)
  for index = 1, 8 do
    local point = level.draws:point()
    check_ground(level, point)
    if index <= 3 then
      check_site(level, point)
    end
  end
end
