-- A small game whose every move is drawn from a seed and the world's state, so that it can be played again from any
-- snapshot. It holds no object between moves, which lets the collector take whatever has been removed.
local Random = require "spec.support.random"
local perception = require "perception"
local world_text = require "spec.support.world_text"

local Game = {}
Game.__index = Game

local LAYERS, TEAMS = { "default", "stone", "glass" }, { "red", "blue", 3, 4.5 }

local function place(random)
  return { random:real(-8, 8), random:real(-8, 8), random:real(0, 1) }
end

local SHAPES = {
  add_wall = { points = { 0, 0, 3, 1, 3, 4 } },
  add_polygon = { points = { 0, 0, 2, 0, 0, 2 } },
  add_box = { size = { 1, 2, 3 } },
  add_circle = { radius = 1 },
  add_sphere = { radius = 1 },
  add_mesh = { vertices = { 0, 0, -1, 3, 0, -1, 1, 1, 4 }, triangles = { 1, 2, 3 } },
  add_tiles = { cells = { "#......", ".......", "...#..." } },
  add_terrain = { heights = { { -1, -1, -1, -1, -1, -1 }, { -1, -1, 2, -1, -1, -1 }, { -1, -1, -1, -1, -1, -1 } } },
}
local ADDERS =
  { "add_wall", "add_polygon", "add_box", "add_circle", "add_sphere", "add_mesh", "add_tiles", "add_terrain" }

local function add_obstacle(game, random)
  local adder = random:pick(ADDERS)
  game.world[adder](game.world, SHAPES[adder]).position = place(random)
end

local function add_agent(game, random)
  game.world:add_agent {
    position = place(random),
    team = random:pick(TEAMS),
    vision = random:pick(game.visions),
    hearing = game.hearing,
    awareness = random:pick(game.awarenesses),
  }
end

local function add_light(game, random)
  game.world:add_light { position = place(random), range = 9, brightness = 0.3, blocked_by = random:maybe(0.5, LAYERS) }
end

local function label(game, random, object)
  object.name, object.data = random:maybe(0.7, "name" .. random:whole(1, 9)), random:pick(game.data)
end

local function change_agent(game, random, agent)
  local obstacles = game.world:obstacles()
  local values = {
    { "position", place(random) },
    { "forward", place(random) },
    { "pitch", random:real(-30, 30) },
    { "radius", random:real(0, 1) },
    { "sight_points", random:maybe(0.7, { place(random), { 0, 0, 1 } }) },
    { "team", random:maybe(0.8, random:pick(TEAMS)) },
    { "layer", random:pick(LAYERS) },
    { "vision", random:maybe(0.8, random:pick(game.visions)) },
    { "awareness", random:maybe(0.8, random:pick(game.awarenesses)) },
    { "enabled", random:chance(0.8) },
    { "ignore", random:maybe(0.8, { random:pick(obstacles), random:pick(obstacles) }) },
    { "body", random:maybe(0.7, random:pick(obstacles)) },
    { "body", random:pick(obstacles) },
  }
  local change = random:pick(values)
  pcall(function() -- the body may be taken, or unable to turn
    agent[change[1]] = change[2]
  end)
end

local function change_obstacle(_, random, obstacle)
  if obstacle.columns and random:chance(0.7) then
    local value = obstacle.kind == "terrain" and random:real(-1, 2) or random:chance(0.5)
    obstacle:set(random:whole(1, obstacle.columns), random:whole(1, obstacle.rows), value)
  elseif random:chance(0.5) then
    obstacle.position = place(random)
  else
    obstacle.layer, obstacle.enabled, obstacle.opacity = random:pick(LAYERS), random:chance(0.8), random:pick { 1, 0.5 }
  end
end

local function change_light(game, random, light)
  if random:chance(0.5) then
    light.follows = random:maybe(0.6, random:pick(game.world:agents()))
  else
    light.range, light.blocked_by = random:real(3, 12), random:maybe(0.6, { random:pick(LAYERS) })
  end
end

local KINDS = {
  { list = "agents", add = add_agent, change = change_agent, usual = 7 },
  { list = "obstacles", add = add_obstacle, change = change_obstacle, usual = 7 },
  { list = "lights", add = add_light, change = change_light, usual = 3 },
}

local function change_something(game, random)
  local kind = random:pick(KINDS)
  local list, luck = game.world[kind.list](game.world), random:real(0, 1)
  if luck < 0.3 and #list <= kind.usual then
    kind.add(game, random)
  elseif luck < 0.3 then
    random:pick(list):remove()
  else
    (luck < 0.45 and label or kind.change)(game, random, random:pick(list))
  end
end

local function disturb(game, random)
  local world, agents = game.world, game.world:agents()
  local agent, other, luck = random:pick(agents), random:pick(agents), random:real(0, 1)
  if luck < 0.4 then
    world:noise {
      position = place(random),
      source = random:maybe(0.6, other),
      range = 9,
      data = random:maybe(0.6, luck),
    }
  elseif luck < 0.55 and agent.awareness and agent ~= other then
    agent:alert(other)
  elseif luck < 0.7 then
    agent:forget()
  elseif luck < 0.9 then
    pcall(game.group.set, game.group, random:whole(1, #game.group), random:maybe(0.8, agent)) -- it may have a slot
  else
    world.ambient = random:pick { 0.2, 0.6, 1 }
  end
end

local function listen(game, event)
  for number = 1, 2 do
    game.world:on(event, function(subject, other, ...)
      other = getmetatable(other) == "perception.agent" and tostring(other) or other
      if event == "hear" then
        other.source = tostring(other.source)
      end
      game.log[#game.log + 1] = world_text.value { event, number, tostring(subject), other, ... }
      if game.random:chance(0.02) then
        change_something(game, game.random)
      elseif game.random:chance(0.01) then
        error("the handler's own error", 0)
      end
    end)
  end
end

function Game.new(seed)
  local game, random = setmetatable({ data = { {}, {}, "text", 7 } }, Game), Random.new(seed)
  game.world = perception.world { axes = "z-up" }
  game.visions = {
    perception.vision { range = 8, lose_range = 10, far_gain = 0.5 },
    perception.vision { range = 12, fov = 200, interval = 0.3 },
    perception.vision { range = 12, lose_range = 14, max_targets = 1, team_sees_all = true },
  }
  game.hearing = perception.hearing { around = "stone", far_gain = 0.5 }
  game.awarenesses = { perception.awareness { fill_time = 0.3, forget_time = 0.6 }, perception.awareness {} }
  game.group = game.world:group(4)
  for _, kind in ipairs(KINDS) do
    for _ = 1, kind.usual do
      kind.add(game, random)
    end
  end
  for event in ("leave enter hide reveal hear state"):gmatch "%S+" do
    listen(game, event)
  end
  return game
end

-- Returns the events that it brought, as one string.
function Game:play(seed)
  local random = Random.new(seed)
  self.random, self.log = random, {}
  for _ = 1, random:whole(1, 6) do
    local luck = random:real(0, 1)
    if luck < 0.25 then
      local ok, message = pcall(self.world.update, self.world, 0.1, random:maybe(0.2, 3))
      assert(ok or message:find "the handler's own error", message)
    else
      (luck < 0.45 and disturb or change_something)(self, random)
    end
  end
  return table.concat(self.log, "\n")
end

function Game:text()
  local lines = world_text.lines(self.world)
  for slot = 1, #self.group do
    lines[#lines + 1] = world_text.value(self.group:get(slot))
  end
  return table.concat(lines, "\n")
end

return Game
