-- A level of 256 x 256 tiles in rooms of 16 x 16, with 30 guards and 12 others who walk for 180 s. Six guards share
-- the room that the thief starts in.
local SIDE, ROOM = 256, 16

local seed = 7
local function random(count)
  seed = seed * 16807 % 2147483647
  return math.floor(seed % count)
end

local rows = {}
for y = 0, SIDE - 1 do
  local row = {}
  for x = 0, SIDE - 1 do
    local across, down = x % ROOM, y % ROOM
    local is_door = (across >= 7 and across <= 9) or (down >= 7 and down <= 9)
    local is_wall = (across == 0 or down == 0) and not is_door
    local is_pillar = (across == 4 or across == 12) and (down == 4 or down == 12)
    local is_rim = x == 0 or y == 0 or x == SIDE - 1 or y == SIDE - 1
    row[x + 1] = (is_wall or is_pillar or is_rim) and "#" or "."
  end
  rows[y + 1] = table.concat(row)
end

-- From room to room through the doors, within the middle 8 x 8 rooms.
local function wander(column, row, speed)
  local route = { speed = speed }
  while #route < 14 * speed do
    route[#route + 1] = { column * ROOM + 7.6 + random(19) / 10, row * ROOM + 7.6 + random(19) / 10, wait = random(3) }
    local step = random(2) * 2 - 1
    if random(2) == 0 then
      column = math.min(math.max(column + step, 4), 11)
    else
      row = math.min(math.max(row + step, 4), 11)
    end
  end
  return route
end

local eyes, ears = vision { range = 14, fov = 100, peripheral_range = 2 }, hearing {}
local wits = awareness { fill_time = 2 }
local agents, actions = {}, {}
for number = 1, 30 do
  local guard = { name = "guard " .. number, team = "guards", vision = eyes, hearing = ears, awareness = wits }
  if number <= 6 then
    guard.position = { 8 * ROOM + 0.5 + 2.2 * number, 8 * ROOM + (number % 2 == 0 and 6 or 11) }
    guard.spin = 10 * number
  else
    guard.route = wander(4 + random(8), 4 + random(8), 1.5)
  end
  agents[#agents + 1] = agent(guard)
end
for number = 1, 12 do
  local route = number == 1 and wander(8, 8, 3) or wander(5 + random(6), 5 + random(6), 2)
  agents[#agents + 1] = agent { name = number == 1 and "thief" or "servant " .. number - 1, route = route }
end
for time = 5, 175, 5 do
  actions[#actions + 1] = at(time, function(scene)
    scene:noise { source = scene:get "thief", range = 20 }
  end)
end

return {
  version = 1,
  title = "The palace",
  duration = 180,
  obstacles = { tiles { name = "palace", cells = rows } },
  agents = agents,
  actions = actions,
}
