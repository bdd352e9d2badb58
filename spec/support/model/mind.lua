-- One agent's memories, kept by the awareness rules. A memory's key is its target, or a noise that has no source.
local space = require "spec.support.space"

local Mind = {}
Mind.__index = Mind

local STILL = { 0, 0, 0 }

function Mind.new(awareness)
  local ladder = { { name = "unaware", level = 0 } }
  for name, level in pairs(awareness.states) do
    ladder[#ladder + 1] = { name = name, level = level }
  end
  table.sort(ladder, function(a, b)
    return a.level < b.level
  end)
  return setmetatable({ awareness = awareness, ladder = ladder, memories = {}, changes = {} }, Mind)
end

function Mind:step_state(memory, step)
  local old, new = self.ladder[memory.rung].name, self.ladder[memory.rung + step].name
  memory.rung, memory.state = memory.rung + step, new
  table.insert(self.changes, ("%s %s %s"):format(memory.target and memory.target.name or "nil", new, old))
end

function Mind:set_level(memory, level)
  memory.level = math.max(0, math.min(1, level))
  while self.ladder[memory.rung + 1] and memory.level >= self.ladder[memory.rung + 1].level do
    self:step_state(memory, 1)
  end
  while memory.rung > 1 and memory.level <= self.ladder[memory.rung - 1].level do
    self:step_state(memory, -1)
  end
end

function Mind:perceive(key, sense, position, rise)
  local memory = self.memories[key] or { target = key.kind and key, level = 0, rung = 1, state = "unaware" }
  self.memories[key] = memory
  if sense == "sight" or not memory.in_sight then
    memory.sense, memory.position, memory.velocity, memory.age = sense, position, STILL, 0
  end
  self:set_level(memory, memory.level + rise)
  return memory
end

-- `strengths` maps each target that this update's look saw to its strength.
function Mind:pass_time(dt, strengths)
  local awareness = self.awareness
  for key, memory in pairs(self.memories) do
    if not strengths[key] then
      memory.in_sight, memory.age = false, memory.age + dt
      local draining = math.max(0, math.min(dt, memory.age - awareness.hold_time))
      local is_forgotten = memory.age >= awareness.forget_time
      self:set_level(memory, is_forgotten and 0 or memory.level - draining / awareness.drain_time)
      self.memories[key] = not is_forgotten and memory or nil
    end
  end
  for target, strength in pairs(strengths) do
    local before = self.memories[target]
    local from = before and before.in_sight and before.position
    local memory = self:perceive(target, "sight", target.position, strength * dt / awareness.fill_time)
    memory.in_sight = true
    memory.velocity = from and space.scale(space.subtract(target.position, from), 1 / dt) or STILL
    if space.length(memory.velocity) > (awareness.teleport_speed or math.huge) then
      memory.velocity = STILL
    end
  end
end

function Mind:key_of_noise(noise)
  local nearest, least = noise, self.awareness.merge_range or -1
  for key, memory in pairs(self.memories) do
    local distance = space.length(space.subtract(memory.position, noise.position))
    if not memory.target and distance <= least then
      nearest, least = key, distance
    end
  end
  return noise.source or nearest
end

function Mind:hear(noise)
  self:perceive(self:key_of_noise(noise), "hearing", noise.position, noise.level)
end

-- The changes of state since the last call, as "target new old".
function Mind:take_changes()
  local changes = self.changes
  self.changes = {}
  return changes
end

return Mind
