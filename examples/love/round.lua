-- One round of the game: the world, the player and the guards. Nothing here draws.
local level = require "level"
local perception = require "perception"

local WALK_SPEED, CROUCH_SPEED, GUARD_SPEED, TURN_SPEED = 120, 60, 50, 180
local STANDING_EYE, CROUCHING_EYE, CRATE_HEIGHT = 28, 12, 20
local RADIUS = 9
local STEP_TIME, STEP_RANGE, STEP_LEVEL = 0.3, 90, 0.2
local FOG_CELLS_A_TILE = 4

---@class example.Round
---@field world perception.World
---@field player perception.Agent
---@field guards perception.Agent[]
---@field solids perception.Obstacle[]
---@field fog perception.Fog
---@field gold perception.Vec
---@field until_step number seconds to the next footstep
---@field outcome? "caught"|"won"
local Round = {}
Round.__index = Round

---@param place integer[]
---@return perception.Vec
local function centre_of(place)
  return perception.vec(place[1] - 0.5, place[2] - 0.5) * level.cell_size
end

---@param profiles table<string, any> from the rule file
---@return example.Round
function Round.new(profiles)
  local world, side = perception.world(), level.cell_size
  local round = setmetatable({ world = world, guards = {}, gold = centre_of(level.gold), until_step = 0 }, Round)
  round.solids = {
    world:add_tiles { cells = level.cells, cell_size = side, layer = "wall" },
    world:add_tiles { cells = level.cells, cell_size = side, layer = "crate", solid = "c", height = CRATE_HEIGHT },
  }
  round.player = world:add_agent {
    name = "you",
    team = "thief",
    position = centre_of(level.start),
    eye_height = STANDING_EYE,
    radius = RADIUS,
    vision = { range = 480, blocked_by = "wall" },
  }
  for index, route in ipairs(level.patrols) do
    round.guards[index] = world:add_agent {
      name = "guard " .. index,
      team = "guards",
      position = centre_of(route[1]),
      eye_height = STANDING_EYE,
      radius = RADIUS,
      vision = profiles.eyes,
      hearing = profiles.ears,
      awareness = profiles.wits,
      data = { route = route, next_stop = 2 },
    }
    round.guards[index]:turn_toward(centre_of(route[2]))
  end
  round.fog = world:fog {
    team = "thief",
    cell_size = side / FOG_CELLS_A_TILE,
    columns = #level.cells[1] * FOG_CELLS_A_TILE,
    rows = #level.cells * FOG_CELLS_A_TILE,
  }
  return round
end

---Moves the player, unless a corner of its square would be in a wall or a crate.
---@param dx number
---@param dy number
function Round:slide(dx, dy)
  local to = self.player.position + perception.vec(dx, dy)
  for _, solid in ipairs(self.solids) do
    for x = -RADIUS, RADIUS, 2 * RADIUS do
      for y = -RADIUS, RADIUS, 2 * RADIUS do
        if solid:contains { to.x + x, to.y + y, 1 } then
          return
        end
      end
    end
  end
  self.player.position = to
end

---@param dt number
---@param way perception.Vec
---@param crouching boolean
function Round:move_player(dt, way, crouching)
  local player, step = self.player, way:normalized() * (dt * (crouching and CROUCH_SPEED or WALK_SPEED))
  player.data.crouching = crouching
  player.eye_height = crouching and CROUCHING_EYE or STANDING_EYE
  self:slide(step.x, 0)
  self:slide(0, step.y)
  self.until_step = self.until_step - dt
  if step:length() > 0 and not crouching and self.until_step <= 0 then
    self.until_step = STEP_TIME
    self.world:noise { source = player, position = player.eye, range = STEP_RANGE, level = STEP_LEVEL }
  end
end

---A suspicious guard stops and turns to where it last noticed something. Any other walks its route.
---@param guard perception.Agent
---@param dt number
local function move_guard(guard, dt)
  local memory, patrol = guard:memories()[1], guard.data
  if memory and memory.state ~= "unaware" then
    guard:turn_toward(memory.position, TURN_SPEED * dt)
    return
  end
  local stop = centre_of(patrol.route[patrol.next_stop])
  local distance = stop:distance(guard)
  if distance <= GUARD_SPEED * dt then
    guard.position = stop
    patrol.next_stop = patrol.next_stop % #patrol.route + 1
  elseif guard:turn_toward(stop, TURN_SPEED * dt) then
    guard.position = guard.position:lerp(stop, GUARD_SPEED * dt / distance)
  end
end

---@param guard perception.Agent
---@return number level of its awareness of the player
function Round:alarm_of(guard)
  local memory = guard:memory(self.player)
  return memory and memory.level or 0
end

---@param dt number
---@param way perception.Vec where the player wants to go; zero to stand
---@param crouching boolean
function Round:update(dt, way, crouching)
  if self.outcome then
    return
  end
  self:move_player(dt, way, crouching)
  for _, guard in ipairs(self.guards) do
    move_guard(guard, dt)
  end
  self.world:update(dt)
  self.fog:update()
  for _, guard in ipairs(self.guards) do
    if guard:sees(self.player) and self:alarm_of(guard) >= 1 then
      self.outcome = "caught"
    end
  end
  if self.gold:distance(self.player) < 2 * RADIUS then
    self.outcome = "won"
  end
end

return Round
