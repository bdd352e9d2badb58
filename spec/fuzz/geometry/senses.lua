-- Holds an update's batches of lines, and fog, against `can_see`.
local expect = require("spec.fuzz.geometry.level").expect
local fog_check = require "spec.support.fog_check"
local list = require("spec.fuzz.geometry.draws").list
local perception = require "perception"

local function draw_vision(level)
  local draws = level.draws
  return perception.vision {
    range = draws:chance(0.1) and math.huge or draws:size(2 * draws.span),
    fov = draws:pick { 360, 360, 180, 90, 270, draws:real(0, 360) },
    vertical_fov = draws:maybe(0.1, 90),
    peripheral_range = draws:maybe(0.2, draws:size(5)),
    blocked_by = level:layers(),
  }
end

-- At the end of the observer's range, on the side of its cone, or straight behind a point that may be a corner.
local function draw_close_call(draws, observer)
  local vision, eye = observer.vision, observer.eye
  local side = perception.direction(observer.heading + vision.fov * draws:pick { -0.5, 0, 0.5 })
  local point = draws:chance(0.5) and eye:lerp(draws:point(), draws:pick { 1.01, 2 })
    or eye + side * math.min(vision.range, 2 * draws.span * draws.unit) * draws:pick { 1, 1, 0.5 }
  return point:length() < 9e11 and draws:near(point) or eye
end

local function check_update(level, agents)
  level.world:update(1)
  for _, observer in ipairs(agents) do
    for _, target in ipairs(observer.vision and agents or {}) do
      if target.team ~= observer.team and observer:sees(target) ~= observer:can_see(target) then
        -- Enough see-through cover leaves no strength at all.
        local why = observer:explain(target).reason
        expect(why == "too_faint", "update agrees with can_see", observer.eye, target.eye, observer:sees(target), why)
      end
    end
  end
end

local function check_fog(level, observers)
  local draws = level.draws
  local columns, rows = draws:whole(1, 20), draws:whole(1, 12)
  local fog = level.world:fog {
    team = 1,
    position = draws:chance(0.7) and { draws.origin, draws.origin } or draws:point(),
    columns = columns,
    rows = rows,
    cell_size = math.max(draws:pick { 1, 2, 0.3, draws.span / columns } * draws.unit, 1e-9),
    height = draws:maybe(0.6, draws:units(0, 2)),
  }
  fog_check.run(level.world, "z-up", fog, observers, level.world:obstacles())
end

return function(level)
  local draws, visions, observers = level.draws, { draw_vision(level), draw_vision(level) }, {}
  local count, watching = draws:pick { 4, 20, 20, 150 }, draws:pick { 2, 12, 24 }
  local agents = list(count, function(index)
    return level.world:add_agent {
      position = draws:point(),
      heading = draws:heading(),
      team = index % 2,
      radius = draws:maybe(0.05, draws:units(0, 1)),
      vision = index <= watching and draws:pick(visions) or nil,
    }
  end)
  check_update(level, agents)
  for index, agent in ipairs(agents) do
    if index > watching and draws:chance(0.7) then
      agent.position = draw_close_call(draws, agents[draws:whole(1, math.min(watching, count))])
    end
    observers[#observers + 1] = agent.team == 1 and agent.vision and agent or nil
  end
  check_update(level, agents)
  check_fog(level, observers)
end
