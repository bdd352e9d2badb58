-- Plays one crowd scene. There are too many events to digest each, so they are folded into one checksum per kind and
-- update. Only a sample of the agents is digested in full.
local Random = require "spec.support.random"
local level = require "spec.host.crowd.level"
local perception = require "perception"

local Crowd = {}
Crowd.__index = Crowd

local KINDS = { "leave", "enter", "hide", "reveal", "hear", "state", "rule" }
local STATES = { unaware = 1, suspicious = 2, alerted = 3 }
local SAMPLES, TARGETS_PER_SAMPLE = 24, 4
local MODULUS = 2147483647

-- The checksum depends on the order of the calls. Every sum stays under 2^53, so every Lua gets it exactly.
function Crowd:fold(kind, first, second)
  self.counts[kind] = self.counts[kind] + 1
  self.sums[kind] = (self.sums[kind] * 500009 + first * 65537 + second) % MODULUS
end

-- The checksum ignores the order of the calls, since the manual does not say which team is told first.
function Crowd:fold_unordered(kind, first, second)
  local value = first * 257 + second
  self.counts[kind] = self.counts[kind] + 1
  self.sums[kind] = (self.sums[kind] + value * value) % MODULUS
end

function Crowd:listen()
  local world, ids = self.world, self.ids
  for _, kind in ipairs { "leave", "enter" } do
    world:on(kind, function(observer, target)
      self:fold(kind, ids[observer], ids[target])
    end)
  end
  for _, kind in ipairs { "hide", "reveal" } do
    world:on(kind, function(target, team)
      self:fold_unordered(kind, ids[target], team or 0)
    end)
  end
  world:on("hear", function(listener, noise)
    self:fold("hear", ids[listener], math.floor(noise.distance * 1048576))
  end)
  world:on("state", function(observer, target, new)
    self:fold("state", ids[observer], 4 * (ids[target] or 0) + STATES[new])
  end)
end

-- Returns a rule that rejects a third of the pairs and weakens another third. With `is_folded`, its calls go into the
-- hash. A vision with `max_targets` leaves that out, since it need not ask about targets that are too far to be kept.
function Crowd:rule(is_folded)
  local ids = self.ids
  return function(observer, target, sighting)
    if is_folded and not self.is_asking then
      self:fold("rule", ids[observer], ids[target] + math.floor(sighting.strength * sighting.distance * 1048576))
    end
    local third = (ids[observer] + ids[target]) % 3
    return third > 0 and third / 2
  end
end

function Crowd:place()
  local random, side = self.random, self.scene.side
  if self.scene.whole then
    return { random:whole(0, side) + 0.0, random:whole(0, side) + 0.0, 0.0 }
  end
  return { random:real(0, side), random:real(0, side), 0.0 }
end

-- Adds an agent, at a random place unless `fields` has one. An agent that is given a place stays there.
function Crowd:add(fields)
  local id, is_parked = #self.agents + 1, fields.position ~= nil
  fields.name, fields.heading = ("agent %d"):format(id), self.random:real(0, 360)
  fields.position = fields.position or self:place()
  local agent = self.world:add_agent(fields)
  self.agents[id], self.ids[agent], self.parked[agent] = agent, id, is_parked
  return agent
end

function Crowd:move()
  local random, movers, poses = self.random, {}, {}
  for _, agent in ipairs(self.world:agents()) do
    if not self.parked[agent] and random:chance(0.5) then
      local x, y, z, heading = agent:pose()
      local at, dx, dy = #poses, random:real(-1, 2), random:real(-1, 2)
      if self.scene.whole then
        dx, dy = math.floor(dx), math.floor(dy)
      end
      movers[#movers + 1] = agent
      poses[at + 1], poses[at + 2], poses[at + 3], poses[at + 4] = x + dx, y + dy, z, heading + 15 * dx
    end
  end
  self.world:set_poses(movers, poses)
end

function Crowd:remove(share)
  for _, agent in ipairs(self.world:agents()) do
    if self.random:chance(share) then
      agent:remove()
    end
  end
end

function Crowd:make_noises()
  local random, agents = self.random, self.world:agents()
  for index = 1, self.scene.noises or 0 do
    local range = index == 1 and self.scene.side / 2 or random:real(3, 15)
    local source = random:maybe(0.8, random:pick(agents))
    self.world:noise { source = source, position = not source and self:place() or nil, range = range }
  end
end

-- Digests what an agent sees and remembers, with the exact strengths and levels of the first few.
function Crowd:record_agent(agent)
  local digest, targets, memories, sum = self.digest, agent:visible_targets(), agent:memories(), 0
  for _, target in ipairs(targets) do
    sum = (sum * 500009 + self.ids[target]) % MODULUS
  end
  digest:record("agent", agent, #targets, sum, #agent:seen_by(), #memories)
  for index = 1, math.min(#targets, TARGETS_PER_SAMPLE) do
    local explanation = agent:explain(targets[index])
    digest:record("sighting", targets[index], explanation.visible, explanation.strength)
  end
  for index = 1, math.min(#memories, TARGETS_PER_SAMPLE) do
    local memory = memories[index]
    digest:record("memory", memory.target, memory.level, memory.state, memory.position, memory.sense)
  end
end

function Crowd:record_update(update)
  self.digest:record("update", self.scene.name, update)
  for _, kind in ipairs(KINDS) do
    self.digest:record(kind, self.counts[kind], self.sums[kind])
    self.totals[kind] = (self.totals[kind] or 0) + self.counts[kind]
  end
  local agents = self.world:agents()
  self.is_asking = true
  for _ = 1, SAMPLES do
    self:record_agent(self.random:pick(agents))
  end
  self.is_asking = false
  local near = self.world:agents_within(self:place(), self.scene.side / 8)
  self.digest:record("near", #near, near[1], near[#near])
end

-- Queries that settle and reshape the indexes at other moments than the script does. None may change the hash.
function Crowd:ask_on_the_side()
  local random, side = self.side_random, self.scene.side
  for _ = 1, random and 8 or 0 do
    local point = { random:real(0, side), random:real(0, side) }
    self.world:line_of_sight(point, { random:real(0, side), random:real(0, side) })
    self.world:agents_within(point, side * random:pick { 0.001, 0.1, 10 })
  end
end

function Crowd:play()
  local scene = self.scene
  for update = 1, scene.updates do
    for _, kind in ipairs(KINDS) do
      self.counts[kind], self.sums[kind] = 0, 0
    end
    self:make_noises()
    self:ask_on_the_side()
    self.world:update(0.125, scene.budgets and scene.budgets[update])
    self:record_update(update)
    if update < scene.updates then
      self:move()
      self:ask_on_the_side()
      if scene.after and scene.after[update] then
        scene.after[update](self, self.random)
      end
    end
  end
end

function Crowd.new(scene, seed, digest, side_queries)
  local crowd = setmetatable({ scene = scene, digest = digest, agents = {}, ids = {}, parked = {} }, Crowd)
  crowd.counts, crowd.sums, crowd.totals = {}, {}, {}
  crowd.random, crowd.side_random = Random.new(seed), side_queries and Random.new(seed + 1000)
  crowd.world = perception.world { axes = "z-up" }
  level.build(crowd.world, crowd.random, scene)
  crowd:listen()
  scene.populate(crowd, crowd.random)
  return crowd
end

return Crowd
