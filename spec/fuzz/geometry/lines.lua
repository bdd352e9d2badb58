-- Holds single lines and rays against each obstacle alone.
local expect = require("spec.fuzz.geometry.level").expect

-- Terrain and meshes try floats first even when alone, but not to count crossings of what is see-through.
local function is_crossed(entry, a, b)
  local world, obstacle = entry.alone, entry.alone:obstacles()[1]
  local eye, target = world:add_agent { position = a, vision = { range = math.huge } }, world:add_agent { position = b }
  obstacle.opacity = 0.5
  local strength = eye:explain(target).strength
  obstacle.opacity = 1
  eye:remove()
  target:remove()
  return strength < 1
end

local function check_line(level, a, b)
  local filter = { blocked_by = level:layers() }
  local function sight(world)
    return { world:line_of_sight(a, b, filter) }
  end
  local answer, blockers = level:ask("sight", sight, a, b), {}
  expect(answer[1] == level.world:line_of_sight(b, a, filter), "sight is symmetric", a, b)
  for _, entry in ipairs(level.entries) do
    blockers[entry.obstacle] = not entry.alone:line_of_sight(a, b, filter) or nil
    if (entry.kind == "terrain" or entry.kind == "mesh") and not entry.fields.opacity and not filter.blocked_by then
      local blocks = blockers[entry.obstacle] == true
      expect(blocks == is_crossed(entry, a, b), "a surface blocks what crosses it", a, b, entry.obstacle, blocks)
    end
  end
  expect(answer[1] == not next(blockers), "a line is clear unless something blocks it", a, b, (next(blockers)))
  -- Shapes smaller than the slack of their coordinates can be met going one way and not the other.
  local is_blurred = level.draws.unit < math.abs(level.draws.origin) * 2 ^ -36
  expect(answer[1] or blockers[answer[2]] or is_blurred, "the named obstacle blocks", a, b, answer)
end

local function check_ray(level, origin, direction)
  local range = level.draws:pick { math.huge, direction:length(), level.draws:size(20) }
  local function cast(world)
    return world:raycast(origin, direction, range)
  end
  local hit, nearest = level:ask("hit", cast, origin, direction), nil
  for _, entry in ipairs(level.entries) do
    local own = cast(entry.alone)
    nearest = own and (not nearest or own.distance < nearest.distance) and own or nearest
  end
  local is_nearest = (hit and hit.distance) == (nearest and nearest.distance)
  expect(is_nearest, "a ray hits the nearest obstacle", origin, direction, hit, nearest)
  if hit then
    expect(hit.distance >= 0 and hit.distance <= range, "a hit is in range", origin, direction, hit)
    expect(math.abs(hit.normal:length() - 1) < 1e-9, "a normal has length 1", origin, direction, hit)
    level.draws:remember(hit.point)
  end
end

return function(level)
  for _ = 1, 24 do
    local a = level.draws:point()
    local b = level.draws:chance(0.3) and level.draws:in_line_with(a) or level.draws:point()
    if level.draws:chance(0.3) then -- through a point, which may be a corner, and out of the other side
      local beyond = b + (b - a)
      b = beyond:length() < 1e12 and beyond or b
    end
    check_line(level, a, b)
    if a ~= b then
      check_ray(level, a, b - a)
    end
  end
end
