-- A seeded game that keeps its agents' fields in plain tables, as a real one does, so that it can be set up again at
-- any moment. It needs no busted, and plays alike on every Lua.
local Random = require "spec.support.random"
local perception = require "perception"

local Game = { LENGTH = 160 }
Game.__index = Game

local TEAMS = { "red", 2, -0.5, 'blue "\0\255' }
local EVENTS = { "leave", "enter", "hide", "reveal", "hear", "state" }

local function make_profiles()
  return {
    vision = {
      perception.vision { range = 9, fov = 200, lose_range = 13, interval = 0.35 },
      perception.vision { range = 12, fov = 360, far_gain = 0.1, min_strength = 0.5, lose_strength = 0.2 },
      perception.vision {
        range = 8,
        fov = 360,
        lose_range = 11,
        max_targets = 1,
        interval = 0.5,
        team_sees_all = true,
      },
    },
    hearing = {
      perception.hearing { muffle = { default = 0.5 } },
      perception.hearing { around = "default", far_gain = 0.3, allies = false, targets = "people" },
    },
    awareness = {
      perception.awareness { fill_time = 1, hold_time = 0.3, drain_time = 1, forget_time = 3, merge_range = 8 },
      perception.awareness { fill_time = 2, teleport_speed = 9, states = { curious = 0.1, alert = 0.7 } },
    },
  }
end

function Game:place()
  return { self.random:real(-10, 10), self.random:real(-10, 10) }
end

-- Does nothing while the game is only being wound forward, with no world.
function Game:call(subject, method, ...)
  if self.world then
    subject = subject and self.handles[subject] or self.world
    subject[method](subject, ...)
  end
end

function Game:set(record, field, value)
  record[field] = value
  if self.world then
    local handle = self.handles[record]
    handle[field] = value
  end
end

function Game:spawn()
  local random, record = self.random, {}
  self.made = self.made + 1
  record.name, record.position, record.heading = "agent " .. self.made, self:place(), random:real(0, 360)
  record.team, record.layer = random:maybe(0.9, random:pick(TEAMS)), random:pick { "people", "people", "rats" }
  for _, sense in ipairs { "vision", "hearing", "awareness" } do
    record[sense] = random:maybe(0.9, random:pick(self.profiles[sense]))
  end
  self.records[#self.records + 1] = record
  self.handles[record] = self.world and self.world:add_agent(record)
end

local function update(game)
  for _, record in ipairs(game.records) do
    local random, from = game.random, record.position
    game:set(record, "position", { from[1] + random:real(-1, 1), from[2] + random:real(-1, 1) })
  end
  game:call(nil, "update", game.random:real(0, 0.25), game.random:maybe(0.3, 3))
  for _, agent in ipairs(game.world and game.world:agents() or {}) do
    for _, memory in ipairs(agent:memories()) do
      game:note(agent, memory.target, memory.level, memory.state, memory.age, memory.sense, memory.position:unpack())
      game:note(memory.velocity:unpack())
    end
  end
end

local function make_noise(game, source)
  local place = game:place()
  game:call(nil, "noise", { position = place, range = 14, level = 0.3, source = game.handles[source or false] })
end

local function kill(game, record, index)
  make_noise(game, record)
  game:call(record, "remove")
  table.remove(game.records, index)
  game:spawn()
end

local ACTIONS = {
  update,
  update,
  update,
  update,
  make_noise,
  kill,
  function(game)
    make_noise(game)
  end,
  function(game, record)
    local suspect, place = game.random:maybe(0.7, game.random:pick(game.records)), game:place()
    if record.awareness then
      game:call(record, "alert", suspect ~= record and game.handles[suspect or false] or nil, { position = place })
    end
  end,
  function(game, record)
    game:call(record, "forget", game.handles[game.random:pick(game.records)])
  end,
  function(game, record)
    local field = game.random:pick { "team", "vision", "awareness" }
    game:set(record, field, game.random:maybe(0.8, game.random:pick(game.profiles[field] or TEAMS)))
  end,
  function(game, record)
    game:set(record, "enabled", record.enabled == false)
  end,
}

local function is_gone(value)
  return getmetatable(value) == "perception.agent" and value.removed
end

function Game:note(...)
  local words = {}
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    words[index] = type(value) == "number" and ("%.17g"):format(value) or is_gone(value) and "nil" or tostring(value)
  end
  self.log[#self.log + 1] = table.concat(words, " ")
end

-- A loaded game has no handle for an agent that is gone, so events about one alone are left out.
function Game:listen()
  for _, event in ipairs(EVENTS) do
    self.world:on(event, function(subject, other, ...)
      if event == "hear" then
        self:note(event, subject, other.source, other.strength, other.level)
      elseif not is_gone(subject) and not (event == "leave" and is_gone(other)) then
        self:note(event, subject, other, ...)
      end
    end)
  end
end

-- Makes a new world from the records. Its agents know nothing yet.
function Game:set_up()
  self.world, self.log = perception.world(), {}
  self.world:add_wall { points = { -4, -6, -4, 2, 3, 2 } }
  self.world:add_box { position = { 5, -4 }, size = { 3, 2 } }
  for _, record in ipairs(self.records) do
    self.handles[record] = self.world:add_agent(record)
  end
  self:listen()
  return self
end

function Game:play_until(moment)
  while self.moment < moment do
    self.moment = self.moment + 1
    local index = self.random:whole(1, #self.records)
    self.random:pick(ACTIONS)(self, self.records[index], index)
  end
  return self
end

-- Plays to the end, and returns all that happened on the way.
function Game:finish()
  self.log = {}
  return table.concat(self:play_until(Game.LENGTH).log, "\n")
end

-- It has no world until `set_up`.
function Game.new(seed)
  local game =
    { random = Random.new(seed), profiles = make_profiles(), records = {}, handles = {}, made = 0, moment = 0 }
  setmetatable(game, Game)
  for _ = 1, 8 do
    game:spawn()
  end
  return game
end

-- The game as a new process finds it, after loading what was saved at a moment.
function Game.resume(seed, moment, saved)
  local game = Game.new(seed):play_until(moment):set_up()
  assert(game.world:load_knowledge(saved))
  return game
end

return Game
