-- Worlds large enough for an update to sort, sieve and batch, on whole numbers so that lines graze all the time.
local Random = require "spec.support.random"
local perception = require "perception"

local PLANS = {
  { name = "two armies", side = 400, walls = 900, boxes = 200, sizes = { 2500, 2500 }, range = 20, fov = 90 },
  { name = "armies with intervals", side = 300, walls = 500, sizes = { 4200, 300 }, range = 16, fov = 180, idle = 5 },
  { name = "a few targets", side = 120, walls = 150, boxes = 40, sizes = { 1500, 20 }, range = 25, fov = 90 },
  { name = "a narrow cone", side = 120, walls = 100, sizes = { 1500, 60 }, range = 40, fov = 20, peripheral = 6 },
  { name = "a wide cone", side = 120, walls = 100, sizes = { 1000, 9 }, range = 20, fov = 270 },
  { name = "a far-off level", side = 120, walls = 150, sizes = { 1500, 30 }, range = 25, fov = 150, shift = 2 ^ 26 },
  { name = "lines across many cells", side = 600, walls = 700, sizes = { 60, 100 }, range = 700, fov = 360 },
  { name = "a filter", side = 100, walls = 300, boxes = 60, sizes = { 400, 400 }, range = 15, fov = 90, by = "stone" },
  { name = "a throng", side = 12, walls = 6, sizes = { 150, 150 }, range = 20, fov = 180 },
  { name = "districts", side = 120, walls = 900, boxes = 99, sizes = { 900, 900 }, range = 12, fov = 120, gap = 5000 },
  { name = "long walls", side = 400, walls = 1500, long = 12, sizes = { 1500, 1500 }, range = 25, fov = 120 },
  { name = "the nearest few", side = 200, walls = 300, sizes = { 700, 700 }, range = 60, fov = 120, most = 3 },
  {
    name = "snipers",
    side = 300,
    walls = 60,
    sizes = { 600, 600 },
    range = math.huge,
    fov = 200,
    most = 2,
    apart = true,
  },
}
local SAMPLES, ROUNDS = 60, 3

-- With a `gap`, each square of this side is that far from the next.
local DISTRICT_SIDE = 40

local function spread(plan, coordinate)
  return coordinate + (plan.gap or 0) * math.floor(coordinate / DISTRICT_SIDE)
end

local function cross(ax, ay, bx, by, px, py)
  return (bx - ax) * (py - ay) - (by - ay) * (px - ax)
end

-- Whether any point strictly between a and b is on the wall.
local function wall_blocks(wall, a, b)
  local x1, y1, x2, y2 = wall[1], wall[2], wall[3], wall[4]
  local first, second = cross(a.x, a.y, b.x, b.y, x1, y1), cross(a.x, a.y, b.x, b.y, x2, y2)
  if first * second > 0 then
    return false
  elseif first ~= 0 or second ~= 0 then
    return cross(x1, y1, x2, y2, a.x, a.y) * cross(x1, y1, x2, y2, b.x, b.y) < 0
  end
  local dx, dy = b.x - a.x, b.y - a.y
  local from, to = (x1 - a.x) * dx + (y1 - a.y) * dy, (x2 - a.x) * dx + (y2 - a.y) * dy
  return math.max(from, to) > 0 and math.min(from, to) < dx * dx + dy * dy
end

local function is_clear(level, a, b)
  for _, wall in ipairs(level.walls) do
    if wall_blocks(wall, a, b) then
      return false
    end
  end
  local x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
  for _, box in ipairs(level.boxes) do
    if x > box[1] and y > box[2] and x < box[3] and y < box[4] then
      return false
    end
  end
  return true
end

local function is_in_view(plan, observer, target)
  local x, y, heading = target.x - observer.x, target.y - observer.y, math.rad(observer.heading)
  local distance = math.sqrt(x * x + y * y)
  local ahead = x * math.cos(heading) + y * math.sin(heading)
  return distance <= (plan.peripheral or 0)
    or (distance <= plan.range and ahead >= distance * (math.cos(math.rad(plan.fov / 2)) - 1e-12))
end

-- Returns the walls, boxes' sides among them, and the boxes that stop this plan's sight.
local function build_level(world, plan, random)
  local level, shift = { walls = {}, boxes = {} }, plan.shift or 0
  for index = 1, plan.walls + (plan.boxes or 0) do
    local x, y, layer = random:whole(0, plan.side), random:whole(0, plan.side), random:pick { "stone", "glass" }
    local length = index <= (plan.long or 0) and plan.side or 6
    x, y = spread(plan, x), spread(plan, y)
    local far_x, far_y = x + random:whole(1, length), y + random:whole(index > plan.walls and 1 or -length, length)
    local sides = { { x, y, far_x, far_y } }
    if index > plan.walls then
      local centre = { (x + far_x) / 2 + shift, (y + far_y) / 2 + shift }
      world:add_box { position = centre, size = { far_x - x, far_y - y }, layer = layer }
      sides = { { x, y, far_x, y }, { far_x, y, far_x, far_y }, { far_x, far_y, x, far_y }, { x, far_y, x, y } }
    else
      world:add_wall { position = { shift, shift }, points = sides[1], layer = layer }
    end
    if layer == (plan.by or layer) then
      level.boxes[#level.boxes + 1] = index > plan.walls and { x, y, far_x, far_y } or nil
      for _, side in ipairs(sides) do
        table.insert(level.walls, side)
      end
    end
  end
  return level
end

local function recruit(world, plan)
  local eyes = perception.vision {
    range = plan.range,
    fov = plan.fov,
    peripheral_range = plan.peripheral,
    blocked_by = plan.by,
    max_targets = plan.most,
  }
  local slow_eyes, agents = perception.vision { extends = eyes, interval = 1e6 }, {}
  for team, size in ipairs(plan.sizes) do
    for _ = 1, size do
      local agent = { team = team, is_idle = plan.idle and #agents % 50 < plan.idle and team == 2 }
      agent.handle = world:add_agent { team = "team " .. team, vision = agent.is_idle and slow_eyes or eyes }
      agent.handle.data.number, agents[#agents + 1] = #agents + 1, agent
    end
  end
  return agents
end

local function scatter(agents, plan, random)
  local shift = plan.shift or 0
  for _, agent in ipairs(agents) do
    agent.x, agent.y = random:whole(-8, plan.side + 8), random:whole(-8, plan.side + 8)
    if plan.apart then
      agent.x = math.floor(agent.x / 4) + (agent.team - 1) * plan.side
    end
    agent.x, agent.y = spread(plan, agent.x), spread(plan, agent.y)
    agent.heading = random:chance(0.5) and 45 * random:whole(0, 7) or random:real(0, 360)
    agent.handle.position, agent.handle.heading = { agent.x + shift, agent.y + shift }, agent.heading
  end
end

local function nearest_of(numbers, agents, observer, most)
  local function distance_squared(number)
    return (agents[number].x - observer.x) ^ 2 + (agents[number].y - observer.y) ^ 2
  end
  table.sort(numbers, function(a, b)
    local to_a, to_b = distance_squared(a), distance_squared(b)
    return to_a < to_b or (to_a == to_b and a < b)
  end)
  for index = #numbers, most + 1, -1 do
    numbers[index] = nil
  end
  table.sort(numbers)
  return numbers
end

local function expected_targets(plan, level, agents, observer, counts)
  local numbers = {}
  for number, target in ipairs(agents) do
    if target.team ~= observer.team and is_in_view(plan, observer, target) then
      local verdict = is_clear(level, observer, target) and "seen" or "hidden"
      numbers[#numbers + 1], counts[verdict] = verdict == "seen" and number or nil, counts[verdict] + 1
    end
  end
  return plan.most and nearest_of(numbers, agents, observer, plan.most) or numbers
end

local function numbers_seen_by(observer)
  local numbers = {}
  for index, target in ipairs(observer.handle:visible_targets()) do
    numbers[index] = target.data.number
  end
  return numbers
end

describe("an update of a crowd agrees with brute force", function()
  for seed, plan in ipairs(PLANS) do
    it("with " .. plan.name, function()
      local random, world, counts = Random.new(seed), perception.world(), { seen = 0, hidden = 0 }
      local level, agents = build_level(world, plan, random), recruit(world, plan)
      local first_looks = {}
      for round = 1, ROUNDS do
        scatter(agents, plan, random)
        world:update(0.01)
        for _ = 1, SAMPLES * (plan.sizes[2] < 100 and 8 or 1) do
          local observer = random:pick(agents)
          if not observer.is_idle then
            assert.same(expected_targets(plan, level, agents, observer, counts), numbers_seen_by(observer))
          end
        end
        for number, agent in ipairs(agents) do
          if agent.is_idle then
            first_looks[number] = round == 1 and expected_targets(plan, level, agents, agent, counts)
              or first_looks[number]
            assert.same(first_looks[number], numbers_seen_by(agent))
          end
        end
      end
      assert.is_true(counts.seen > 30 and counts.hidden > 30, counts.seen .. " seen, " .. counts.hidden .. " hidden")
    end)
  end
end)
