-- Levels that need several grids, or none. An update sends its lines through them in batches, and must find what single
-- looks find in a small copy of the level that holds only what is near.
local Random = require "spec.support.random"
local perception = require "perception"

local RANGE, SIDE, NEAR = 12, 60, 40

-- Each gives the corner of the square that the thing with this index is in, and the square's side.
local LAYOUTS = {
  ["far districts"] = function(index)
    return index % 3 * 7e4, index % 2 * -3e6, SIDE
  end,
  ["a town in sparse country"] = function(index)
    return 0, 0, index % 3 == 0 and 40 * SIDE or SIDE
  end,
  ["strays on all sides"] = function(index)
    local out = index % 40 == 0 and 1e5 or 0
    return out * (index % 7 - 3), out * (index % 11 - 5), SIDE * 2
  end,
}

local function place(random, layout, index)
  local x, y, side = layout(index)
  return perception.vec(x + random:real(0, side), y + random:real(0, side))
end

local function random_obstacle(random, position)
  local fields = { position = position, heading = random:pick { 0, random:real(0, 360) } }
  local kind, size = random:pick { "wall", "wall", "box", "circle" }, random:chance(0.01) and 25 or 1
  fields.opacity, fields.enabled = random:pick { 1, 1, 0.3 }, random:chance(0.9)
  if kind == "box" then
    fields.size = { size, random:real(0.2, 1), random:pick { 0, 1 } }
  else
    fields.height = random:pick { 0, 1, 3 }
    fields.points, fields.radius = kind == "wall" and { 0, 0, size, 0 } or nil, kind == "circle" and size / 4 or nil
  end
  return { kind = kind, fields = fields }
end

local function add(world, obstacle)
  return world["add_" .. obstacle.kind](world, obstacle.fields)
end

-- The strength at which an observer sees each target, by the target's number.
local function look_in_copy(observer, agents, obstacles)
  local copy, strengths = perception.world(), {}
  for _, obstacle in ipairs(obstacles) do
    if obstacle.fields.position:distance(observer) < NEAR then
      add(copy, obstacle)
    end
  end
  local function copy_of(agent, vision)
    local fields = { position = agent, heading = agent.heading, eye_height = agent.eye_height, radius = agent.radius }
    fields.vision = vision
    return copy:add_agent(fields)
  end
  local eye = copy_of(observer, { range = RANGE, fov = 200 })
  for number, target in ipairs(agents) do
    if target ~= observer and target.position:distance(observer) < 2 * RANGE then
      local explanation = eye:explain(copy_of(target))
      strengths[number] = explanation.visible and explanation.strength or nil
    end
  end
  return strengths
end

describe("an update sees what a small copy of the level shows, with", function()
  for name, layout in pairs(LAYOUTS) do
    it(name, function()
      local random, world, obstacles, agents, seen = Random.new(#name), perception.world(), {}, {}, {}
      local vision = perception.vision {
        range = RANGE,
        fov = 200,
        rule = function(observer, target, sighting)
          seen[observer][target.data.number] = sighting.strength
        end,
      }
      for number = 1, 500 do
        agents[number] = world:add_agent {
          position = place(random, layout, number),
          heading = random:real(0, 360),
          eye_height = random:pick { 0.5, 1.7 },
          radius = random:pick { 0, 0.3 },
          vision = vision,
          data = { number = number },
        }
      end
      local dimmed = 0
      -- The level doubles in each round, so some updates find it half way to new grids.
      for round = 1, 4 do
        for index = #obstacles + 1, 200 * 2 ^ round do
          obstacles[index] = random_obstacle(random, place(random, layout, index))
          obstacles[index].handle = add(world, obstacles[index])
        end
        for _ = 1, 40 do
          local moved = random:whole(1, #obstacles)
          obstacles[moved].fields.position = place(random, layout, moved + round)
          obstacles[moved].handle.position = obstacles[moved].fields.position
        end
        for _, agent in ipairs(agents) do
          seen[agent] = {}
        end
        world:update(0.1)
        for _ = 1, 25 do
          local observer = random:pick(agents)
          assert.same(look_in_copy(observer, agents, obstacles), seen[observer])
          for _, strength in pairs(seen[observer]) do
            dimmed = dimmed + (strength < 1 and 1 or 0)
          end
        end
      end
      assert.is_true(dimmed > 10)
    end)
  end
end)
