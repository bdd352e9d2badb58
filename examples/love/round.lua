-- One round of the game: the world, the player, the guards and the lights. Nothing here draws.
local level = require "level"
local perception = require "perception"

local WALK_SPEED, CROUCH_SPEED, GUARD_SPEED, TURN_SPEED = 120, 60, 50, 180
local STANDING_EYE, CROUCHING_EYE, CRATE_HEIGHT = 28, level.crouching_eye, 20
local RADIUS = 9
local STEP_TIME, STEP_RANGE, STEP_LEVEL = 0.3, 90, 0.2
local TORCH_RANGE, TORCH_BRIGHTNESS, TORCH_REACH, RELIGHT_REACH = 145, 0.95, 36, 48
local HISS_RANGE, HISS_LEVEL = 110, 0.4

---@class example.Round
---@field world perception.World
---@field player perception.Agent
---@field guards perception.Agent[]
---@field solids perception.Obstacle[]
---@field torches perception.Light[]
---@field recording perception.Recording of the last 30 seconds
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

---Only walls cast shadows, here and for a flashlight, so a light is the same at any height and is easy to draw.
---@param world perception.World
---@param place integer[]
---@return perception.Light
local function add_torch(world, place)
  return world:add_light {
    name = "torch",
    position = centre_of(place) + perception.vec(0, 0, STANDING_EYE),
    range = TORCH_RANGE,
    brightness = TORCH_BRIGHTNESS,
    blocked_by = "wall",
  }
end

---@param world perception.World
---@param guard perception.Agent
local function add_flashlight(world, guard)
  world:add_light { follows = guard, range = 200, fov = 32, vertical_fov = 180, brightness = 1.2, blocked_by = "wall" }
end

---@param profiles table<string, any> from the rule file
---@return example.Round
function Round.new(profiles)
  local world, side = perception.world { ambient = level.ambient }, level.cell_size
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
    vision = { range = 1000, blocked_by = "wall", dark_gain = 1 },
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
    round.guards[index]:on("hear", function(guard, noise)
      guard.data.heard_from = noise.heard_from
    end)
    if route.flashlight then
      add_flashlight(world, round.guards[index])
    end
  end
  round.torches = {}
  for index, place in ipairs(level.torches) do
    round.torches[index] = add_torch(world, place)
  end
  round.recording = world:record { seconds = 30, watch = round.player }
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

---@param agent perception.Agent
---@param reach number
---@param burning boolean
---@return perception.Light? torch one in that state that the agent can touch
function Round:torch_near(agent, reach, burning)
  for _, torch in ipairs(self.torches) do
    local in_reach = torch.enabled == burning and agent.eye:distance(torch.position) <= reach
    if in_reach and self.world:line_of_sight(agent.eye, torch.position, { blocked_by = "wall" }) then
      return torch
    end
  end
end

---@return perception.Light? torch the one that the player could put out now
function Round:torch_at_hand()
  return not self.outcome and self:torch_near(self.player, TORCH_REACH, true) or nil
end

function Round:put_out_torch()
  local torch = self:torch_at_hand()
  if torch then
    torch.enabled = false
    self.recording:log "you put out a torch"
    self.world:noise { source = self.player, position = torch.position, range = HISS_RANGE, level = HISS_LEVEL }
  end
end

---A suspicious guard stops and turns to where it last noticed something: for a sound, the corner or doorway that it
---came by. Any other guard walks its route.
---@param guard perception.Agent
---@param dt number
local function move_guard(guard, dt)
  local memory, patrol = guard:memories()[1], guard.data
  if memory and memory.state ~= "unaware" then
    guard:turn_toward(memory.sense == "hearing" and guard.data.heard_from or memory.position, TURN_SPEED * dt)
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
    local cold_torch = self:torch_near(guard, RELIGHT_REACH, false)
    if cold_torch then
      cold_torch.enabled = true
    end
  end
  self.world:update(dt)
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
