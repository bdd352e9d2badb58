-- Plays one scene: builds its world, then changes, updates and questions it, and records all that comes back.
local Dice = require "spec.host.simulation.dice"
local Rollback = require "spec.host.simulation.rollback"
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"
local perception = require "perception"
local profiles = require "spec.host.simulation.profiles"
local queries = require "spec.host.simulation.queries"

local Stage = { vec = perception.vec }
Stage.__index = Stage

local EVENTS = { "leave", "enter", "hide", "reveal", "hear", "state" }
local HANDLER_ERROR = "an error in a handler"
local QUERIES_AN_UPDATE = {
  { queries.vectors, 3 },
  { queries.lines, 24 },
  { queries.long_line, 1 },
  { queries.neighbours, 3 },
  { queries.sightings, 10 },
  { queries.views, 2 },
  { queries.ground, 8 },
}

function Stage:record(...)
  if not self.on_the_side then
    self.digest:record(...)
  end
end

function Stage:name(kind)
  self.named = self.named + 1
  return ("%s%d"):format(kind, self.named)
end

-- A floor at y = -1 and a wall along x = 10, as a physics engine might hold them.
local function game_raycast(stage)
  return function(origin, direction, range, observer, target)
    stage:record("game's raycast", origin, direction, range, observer, target)
    local to_floor = direction.y < 0 and (-1 - origin.y) / direction.y or -1
    local to_wall = direction.x ~= 0 and (10 - origin.x) / direction.x or -1
    if to_wall > 0 and to_wall <= range and (to_floor <= 0 or to_wall < to_floor) then
      return to_wall
    elseif to_floor > 0 and to_floor <= range then
      return to_floor, { 0.1, 1, 0 }
    end
  end
end

-- Queries that settle and reshape the indexes at other moments than the script does. None may change the hash.
function Stage:ask_on_the_side(thoroughly)
  local dice = self.side_dice
  if not dice then
    return
  end
  self.on_the_side = true
  self.world:line_of_sight(dice:place(), dice:place())
  self.world:agents_within(dice:place(), dice:range() * dice:pick { 0.01, 1, 100 })
  if thoroughly then
    for _ = 1, dice:whole(0, 3) do
      dice:pick(QUERIES_AN_UPDATE)[1](self, dice)
    end
    if dice:chance(0.02) then
      queries.fog(self, dice, queries.new_fog(self, dice, dice:pick { "exact", "approximate" }))
      self.world:check()
      collectgarbage()
    end
  end
  self.on_the_side = false
end

function Stage:listen()
  for _, event in ipairs(EVENTS) do
    self.world:on(event, function(...)
      self:record(event, ...)
      self:ask_on_the_side()
    end)
    self.agents[#self.agents]:on(event, function(...)
      self:record("agent's handler", event, ...)
    end)
  end
  self.world:on("enter", function()
    if self.may_raise and self.dice:chance(0.02) then
      error(HANDLER_ERROR, 0)
    end
  end)
  self:start_meddling()
end

function Stage:start_meddling()
  self.stop_meddling = self.world:on("leave", function(observer, target)
    self:record("changing handler", observer, target)
    agents.change(self)
    obstacles.change(self)
    if self.dice:chance(0.2) then
      self.stop_meddling()
      self.stop_meddling = nil
    end
  end)
end

function Stage:build()
  local scene = self.scene
  local raycast = scene.raycast and game_raycast(self)
  self.world = perception.world { axes = scene.axes, raycast = raycast, side_view = scene.side_view }
  self.profiles = profiles.make(self)
  self.terrain = scene.samples and obstacles.add_terrain(self)
  if scene.stray then
    self.world:add_wall { name = "stray", points = { scene.stray, 0, scene.stray, 10 } }
  end
  for index = 1, scene.obstacles do
    self.doors[index] = obstacles.add(self)
    self:ask_on_the_side()
  end
  for index = 1, scene.agents do
    agents.add(self, index <= (scene.targets or 0))
    self:ask_on_the_side()
  end
  self.obstacles, self.agents = self.world:obstacles(), self.world:agents()
  self:listen()
end

function Stage:change(update)
  local scene = self.scene
  for index = 1, scene.doors or 0 do
    local door = self.doors[index]
    if not door.removed and door.kind ~= "tiles" then
      door.heading = door.heading + 7.3
      self:ask_on_the_side()
    end
  end
  for _ = 1, scene.growth or 0 do
    obstacles.add(self, scene.spread * update / 2)
    self:ask_on_the_side()
  end
  if self.terrain then
    obstacles.change_cell(self, self.terrain)
  end
  agents.move(self)
  -- Every third update finds the obstacles as the last one left them.
  for _ = 1, update % 3 == 0 and 0 or 4 do
    obstacles.change(self)
    self:ask_on_the_side(true)
    agents.change(self)
    self:ask_on_the_side(true)
  end
  if not scene.plain then
    agents.disturb(self)
    if update % 7 == 0 then
      self:record("reload", assert(self.profiles.reload()))
    end
  end
end

-- Counts the scene's updates, as in `for update in stage:updates() do`. With rollbacks the count sometimes goes back,
-- so a plot keeps nothing from one update to the next but what spec/host/simulation/rollback.lua saves.
function Stage:updates()
  local update = 0
  return function()
    update = self.rollback and self.rollback:choose(update + 1) or update + 1
    self:record("checksum", self.world:checksum())
    if update <= self.scene.updates then
      self:record("update", self.scene.name, update)
      return update
    end
  end
end

-- A handler's error leaves the rest of the events for the next update.
function Stage:update(dt, budget)
  self.may_raise = self.scene.raises
  local ok, message = pcall(self.world.update, self.world, dt, budget)
  self.may_raise = false
  if not ok then
    assert(message:find(HANDLER_ERROR), message)
    self:record "handler's error"
  end
end

function Stage:play()
  if self.scene.plot then
    return self.scene.plot(self)
  end
  local dice = self.dice
  local fog, approximate_fog = queries.new_fog(self, dice), queries.new_fog(self, dice, "approximate")
  for update in self:updates() do
    local budget = update % 5 == 0 and math.floor(self.scene.agents / 3) or nil
    self:update(self.scene.whole and 0.125 or dice:real(0, 0.25), budget)
    for _, entry in ipairs(QUERIES_AN_UPDATE) do
      for _ = 1, entry[2] do
        entry[1](self, dice)
      end
    end
    if update % 4 == 0 then
      queries.fog(self, dice, fog)
      queries.fog(self, dice, approximate_fog)
    end
    self:change(update)
  end
  self:record("check", self.world:check())
end

-- `options` may have `side_queries`, `rollbacks` and `recorded`.
function Stage.new(scene, seed, digest, options)
  local stage = setmetatable({ scene = scene, digest = digest, named = 0, doors = {}, fogs = {}, list = {} }, Stage)
  stage.dice, stage.side_dice = Dice.new(scene, seed), options.side_queries and Dice.new(scene, seed + 1000)
  stage.rollback = options.rollbacks and Rollback.new(stage, seed + 2000)
  stage:build()
  stage.recording = options.recorded and stage.world:record { seconds = 1 }
  return stage
end

return Stage
