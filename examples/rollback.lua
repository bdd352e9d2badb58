-- Rollback for a networked game. Two players sneak past a guard, and each one's input reaches the other's machine
-- three ticks late. A machine guesses the missing input and plays on. When a guess turns out wrong, it goes back to
-- that tick and plays again.
local perception = require "perception"

local TICKS, DELAY = 60, 3
local KEPT = DELAY + 1 -- snapshots

---@param player integer
---@param tick integer
---@return integer step along x
local function read_controller(player, tick)
  return math.floor(tick / (4 + player)) % 3 == 0 and -1 or 1
end

---@class rollback.Machine
---@field world perception.World
---@field players perception.Agent[]
---@field inputs integer[][] by player, then by tick
---@field saved table<integer, { world: perception.Snapshot, alarms: integer }> by tick % KEPT
---@field checksums string[] by tick
---@field alarms integer
---@field replays integer
local Machine = {}
Machine.__index = Machine

---@return rollback.Machine
function Machine.new()
  local machine = setmetatable({ inputs = { {}, {} }, saved = {}, checksums = {}, alarms = 0, replays = 0 }, Machine)
  local world = perception.world()
  for x = -15, 15, 6 do
    world:add_box { position = { x, 4 }, size = { 2, 1 } }
  end
  world:add_agent { heading = 90, vision = { range = 20, fov = 120 }, awareness = { fill_time = 0.2 } }
  world:on("state", function(_, _, state)
    machine.alarms = machine.alarms + (state == "alerted" and 1 or 0)
  end)
  machine.world = world
  machine.players = { world:add_agent { position = { -12, 8 } }, world:add_agent { position = { -16, 9 } } }
  return machine
end

---Saves the state before a tick, and plays it.
---@param tick integer
function Machine:play(tick)
  -- The game saves its own state, here `alarms`, next to the world's. Reusing a snapshot makes no garbage.
  local saved = self.saved[tick % KEPT] or {}
  saved.world, saved.alarms = self.world:snapshot(saved.world), self.alarms
  self.saved[tick % KEPT] = saved

  for number, player in ipairs(self.players) do
    local inputs = self.inputs[number]
    local step = inputs[tick] or inputs[#inputs] or 0 -- the guess is the last input that came
    player.position = player.position + perception.vec(step, 0)
  end
  self.world:update(1 / 30)
  self.checksums[tick] = self.world:checksum()
end

---Takes the other player's input for an earlier tick.
---@param player integer
---@param tick integer
---@param step integer
---@param now integer the last tick that this machine has played
function Machine:receive(player, tick, step, now)
  local guess = self.inputs[player][tick - 1] or 0
  self.inputs[player][tick] = step
  if step ~= guess then
    local saved = self.saved[tick % KEPT]
    self.world:restore(saved.world)
    self.alarms, self.replays = saved.alarms, self.replays + 1
    for again = tick, now do
      self:play(again)
    end
  end
end

local machines = { Machine.new(), Machine.new() }
for now = 1, TICKS + DELAY do
  for player, machine in ipairs(machines) do
    if now <= TICKS then
      machine.inputs[player][now] = read_controller(player, now)
      machine:play(now)
    end
  end
  local tick = now - DELAY
  if tick >= 1 then
    for player, machine in ipairs(machines) do
      machine:receive(3 - player, tick, machines[3 - player].inputs[3 - player][tick], math.min(now, TICKS))
    end
    -- Both machines now have every input up to this tick, so their checksums for it must agree.
    assert(machines[1].checksums[tick] == machines[2].checksums[tick], "out of sync at tick " .. tick)
  end
end

for player, machine in ipairs(machines) do
  local report = "machine %d: %d rollbacks, %d alarms, checksum %s"
  print(report:format(player, machine.replays, machine.alarms, machine.checksums[TICKS]))
end
