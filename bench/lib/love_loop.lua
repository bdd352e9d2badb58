-- The loop that a LÖVE game would write in place of world:update, for two teams that look at each other.
-- LuaJIT can't compile a call into Box2D, so all the cone tests come first, in a loop that it can compile.
-- It makes no garbage of its own, keeps no history and sends no events.
local crowd = require "bench.lib.crowd"

local love_loop = {}

local floor, max, min = math.floor, math.max, math.min
local RANGE = crowd.RANGE
local COS_SQUARED = math.cos(math.rad(crowd.FOV / 2)) ^ 2

---@param walls number[][]
---@return love.World
function love_loop.level(walls)
  -- Box2D pads its boxes by a tenth of a metre, so the shortest metre is the fastest.
  love.physics.setMeter(1)
  local physics = love.physics.newWorld(0, 0)
  local body = love.physics.newBody(physics, 0, 0, "static")
  for _, wall in ipairs(walls) do
    love.physics.newFixture(body, love.physics.newEdgeShape(wall[1], wall[2], wall[3], wall[4]))
  end
  return physics
end

local function new_team(first_number, size)
  local team = { starts = {}, sorted = {} }
  for index = 1, size do
    team[index] = { number = first_number + index - 1, x = 0, y = 0, forward_x = 1, forward_y = 0, cell = 0 }
    team.sorted[index] = team[index]
  end
  return team
end

local function move(team, poses)
  for index = 1, #team do
    local agent = team[index]
    local last = 4 * agent.number
    local heading = math.rad(poses[last])
    agent.x, agent.y = poses[last - 3], poses[last - 2]
    agent.forward_x, agent.forward_y = math.cos(heading), math.sin(heading)
  end
end

-- A counting sort by cell, after which a span of a row is one run of `sorted`.
local function sort_into_cells(team, cell_size)
  local left, bottom, right, top = math.huge, math.huge, -math.huge, -math.huge
  for index = 1, #team do
    local x, y = team[index].x, team[index].y
    left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
  end
  local columns, rows = floor((right - left) / cell_size) + 1, floor((top - bottom) / cell_size) + 1
  team.left, team.bottom, team.columns, team.rows = left, bottom, columns, rows

  local starts = team.starts
  for cell = 0, columns * rows do
    starts[cell] = 0
  end
  for index = 1, #team do
    local agent = team[index]
    agent.cell = floor((agent.y - bottom) / cell_size) * columns + floor((agent.x - left) / cell_size)
    starts[agent.cell] = starts[agent.cell] + 1
  end
  for cell = 1, columns * rows do
    starts[cell] = starts[cell] + starts[cell - 1]
  end
  for index = 1, #team do
    local agent = team[index]
    team.sorted[starts[agent.cell]] = agent
    starts[agent.cell] = starts[agent.cell] - 1
  end
end

-- Appends to `found` each observer and a target in its cone, and returns the new length.
local function gather(observers, targets, cell_size, found, length)
  local starts, sorted, columns = targets.starts, targets.sorted, targets.columns
  for index = 1, #observers do
    local observer = observers.sorted[index]
    local x, y, forward_x, forward_y = observer.x, observer.y, observer.forward_x, observer.forward_y
    local left = min(max(floor((x - RANGE - targets.left) / cell_size), 0), columns - 1)
    local right = min(max(floor((x + RANGE - targets.left) / cell_size), 0), columns - 1)
    local bottom = max(floor((y - RANGE - targets.bottom) / cell_size), 0)
    for row = bottom, min(floor((y + RANGE - targets.bottom) / cell_size), targets.rows - 1) do
      for place = starts[row * columns + left] + 1, starts[row * columns + right + 1] do
        local target = sorted[place]
        local to_x, to_y = target.x - x, target.y - y
        local squared, ahead = to_x * to_x + to_y * to_y, to_x * forward_x + to_y * forward_y
        if squared <= RANGE * RANGE and ahead >= 0 and ahead * ahead >= squared * COS_SQUARED then
          found[length + 1], found[length + 2], length = observer, target, length + 2
        end
      end
    end
  end
  return length
end

local blocked = false

local function stop_at_any_hit()
  blocked = true
  return 0
end

local function keep_clear(physics, found, length)
  local ray_cast, kept = physics.rayCast, 0
  for index = 1, length, 2 do
    local observer, target = found[index], found[index + 1]
    blocked = false
    ray_cast(physics, observer.x, observer.y, target.x, target.y, stop_at_any_hit)
    if not blocked then
      found[kept + 1], found[kept + 2], kept = observer, target, kept + 2
    end
  end
  return kept
end

---@param physics love.World
---@param sizes integer[] of the two teams
---@param cell_size number
---@return fun(poses: number[]) update
---@return bench.Answers
function love_loop.new(physics, sizes, cell_size)
  local red, blue = new_team(1, sizes[1]), new_team(sizes[1] + 1, sizes[2])
  local found, length = {}, 0
  local function update(poses)
    move(red, poses)
    move(blue, poses)
    sort_into_cells(red, cell_size)
    sort_into_cells(blue, cell_size)
    length = gather(red, blue, cell_size, found, 0)
    length = gather(blue, red, cell_size, found, length)
    length = keep_clear(physics, found, length)
  end
  local function answers()
    local seen = {}
    for index = 1, length, 2 do
      seen[crowd.key(found[index].number, found[index + 1].number)] = true
    end
    return seen
  end
  return update, answers
end

return love_loop
