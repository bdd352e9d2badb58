-- Builds the world that a scene file describes.
local fields = require "perception.internal.fields"
local level_files = require "perception.internal.cli.level_files"
local motion = require "perception.internal.cli.motion"
local perception = require "perception"
local source = require "perception.internal.files.source"

local build_world = {}

---@class perception.Actor
---@field agent any
---@field name string
---@field handlers table<string, function>
---@field route? perception.Route as the file gave it
---@field walk? perception.Mover
---@field turn? perception.Mover

---@class perception.BuiltScene
---@field file perception.SceneFile
---@field rules_path? string
---@field title string
---@field axes string
---@field duration number
---@field rate number
---@field world any
---@field actors perception.Actor[]
---@field actor_of table<any, perception.Actor>
---@field named table<string, any>
---@field lines table<string, integer> by name
---@field actions { time: number, run: function, order: integer }[]

local EVENTS = {}
for event in ("enter leave reveal hide hear state"):gmatch "%a+" do
  EVENTS[event] = fields.callback
end
local ACTION = { seconds = fields.seconds, action = fields.callback }

---@param entry perception.Entry
---@return table
local function copy_fields(entry)
  local given, copy = entry.arguments[1], {}
  if type(given) ~= "table" then
    fields.fail("%s takes a table of fields, not %s", entry.kind, fields.describe(given))
  end
  for key, value in pairs(given) do
    copy[key] = value
  end
  return copy
end

---@param self perception.BuiltScene
---@param thing any
---@param entry perception.Entry
local function register(self, thing, entry)
  local name = thing.name
  if name == nil then
    return
  elseif self.lines[name] then
    fields.fail("the 'name' \"%s\" is already used on line %d", name, self.lines[name])
  end
  self.named[name], self.lines[name] = thing, entry.line
end

---@param self perception.BuiltScene
---@param entry perception.Entry
local function add_obstacle(self, entry)
  local given = copy_fields(entry)
  if entry.kind ~= "tiled" then
    level_files.fill(entry.kind, given, self.file.path)
    return register(self, self.world["add_" .. entry.kind](self.world, given), entry)
  end
  -- Names often repeat in a map, so a repeat is no mistake here. A name that the scene gives takes priority.
  for _, obstacle in ipairs(level_files.add_map(self.world, given, self.file.path)) do
    if obstacle.name then
      self.named[obstacle.name] = self.named[obstacle.name] or obstacle
    end
  end
end

---Replaces a field that names something by the thing itself.
---@param given table
---@param field string
---@param known table<string, any>
---@param place string
local function resolve(given, field, known, place)
  local name = given[field]
  if type(name) == "string" then
    given[field] = known[name]
      or fields.fail("'%s' is \"%s\", which is not among %s%s", field, name, place, fields.hint(name, known))
  end
end

---An agent's `ignore` is a name or a list of names.
---@param given table
---@param known table<string, any>
local function resolve_ignored(given, known)
  if type(given.ignore) ~= "table" then
    return resolve(given, "ignore", known, "the scene's names")
  end
  local obstacles = {}
  for key, name in pairs(given.ignore) do
    local item = { ignore = name }
    resolve(item, "ignore", known, "the scene's names")
    obstacles[key] = item.ignore
  end
  given.ignore = obstacles
end

---@param self perception.BuiltScene
---@param entry perception.Entry
---@param profiles table<string, any>
local function add_agent(self, entry, profiles)
  local given = copy_fields(entry)
  local route, sweep, spin, handlers = given.route, given.sweep, given.spin, given.on
  given.route, given.sweep, given.spin, given.on = nil, nil, nil, nil
  for _, sense in ipairs { "vision", "hearing", "awareness" } do
    resolve(given, sense, profiles, "the rule file's profiles")
  end
  resolve(given, "body", self.named, "the scene's names")
  resolve_ignored(given, self.named)
  if handlers ~= nil then
    fields.check("'on'", handlers, EVENTS)
  end
  if sweep ~= nil and spin ~= nil then
    fields.fail("an agent takes 'sweep' or 'spin', not both")
  end
  route = route ~= nil and motion.read_route(route) or nil
  if given.position == nil and route then
    given.position = route.stops[1].point
  end
  if given.name == nil then
    given.name = "agent " .. #self.actors + 1
  end

  local agent = self.world:add_agent(given)
  register(self, agent, entry)
  local actor = { agent = agent, name = agent.name, handlers = handlers or {}, route = route }
  if route then
    actor.walk = motion.walk(route, self.axes)
    local first = route.stops[1].point == agent.position and route.stops[2] or route.stops[1]
    if given.heading == nil and given.forward == nil then
      motion.face(agent, first.point)
    end
  end
  actor.turn = sweep ~= nil and motion.sweep(sweep) or spin ~= nil and motion.spin(spin, agent.heading) or nil
  self.actors[#self.actors + 1], self.actor_of[agent] = actor, actor
end

---@param self perception.BuiltScene
---@param entry perception.Entry
local function add_light(self, entry)
  local given, agents = copy_fields(entry), {}
  if given.follows ~= nil and type(given.follows) ~= "string" then
    fields.fail("'follows' must be the name of an agent, in quotes, not %s", fields.describe(given.follows))
  end
  for _, actor in ipairs(self.actors) do
    agents[actor.name] = actor.agent
  end
  resolve(given, "follows", agents, "the scene's agents")
  register(self, self.world:add_light(given), entry)
end

---@param self perception.BuiltScene
---@param entry perception.Entry
local function add_action(self, entry)
  local time, run = entry.arguments[1], entry.arguments[2]
  fields.check("at(seconds, action)", { seconds = time, action = run }, ACTION, { "seconds", "action" })
  self.actions[#self.actions + 1] = { time = time, run = run, order = #self.actions }
end

-- In this order, since each may refer by name to things in the lists before it.
local PARTS =
  { { "obstacles", add_obstacle }, { "agents", add_agent }, { "lights", add_light }, { "actions", add_action } }

---@param file perception.SceneFile
---@return table<string, any>, string?
local function load_profiles(file)
  local path = file.content.rules
  if not path then
    return {}
  end
  path = source.beside(file.path, path)
  local profiles, message = perception.load_rules(path)
  if not profiles then
    message = tostring(message)
    if not message:find ":%d+: " then
      file:attempt(nil, fields.fail, "cannot load the 'rules': %s", message)
    end
    error(message, 0)
  end
  return profiles, path
end

---Raises "file:line: message" on a mistake.
---@param file perception.SceneFile
---@return perception.BuiltScene
function build_world.from_scene(file)
  file:check()
  local content = file.content
  local profiles, rules_path = load_profiles(file)
  ---@type perception.BuiltScene
  local self = {
    file = file,
    rules_path = rules_path,
    title = content.title or file.path:match "[^/\\]*$",
    axes = content.axes or "screen",
    duration = content.duration,
    rate = content.rate or 60,
    world = file:attempt(nil, perception.world, { axes = content.axes, side_view = content.side_view }),
    actors = {},
    actor_of = {},
    named = {},
    lines = {},
    actions = {},
  }
  self.world.ambient = content.ambient or 1
  for _, part in ipairs(PARTS) do
    for _, entry in ipairs(file:list(part[1])) do
      file:attempt(entry, part[2], self, entry, profiles)
    end
  end
  table.sort(self.actions, function(a, b)
    return a.time < b.time or a.time == b.time and a.order < b.order
  end)
  return self
end

---@param self perception.BuiltScene
---@param sentence string
---@return integer line of the first thing that it names
local function line_of_sentence(self, sentence)
  local line, earliest, longest = 1, math.huge, 0
  for name, name_line in pairs(self.lines) do
    local at = sentence:find("%f[%w]" .. name:gsub("%p", "%%%0") .. "%f[%W]")
    if at and (at < earliest or at == earliest and #name > longest) then
      line, earliest, longest = name_line, at, #name
    end
  end
  return line
end

---What `world:check` finds, as "file:line: warning: sentence".
---@param self perception.BuiltScene
---@return string[]
function build_world.warnings(self)
  local warnings, light = {}, self.file:list("lights")[1]
  for index, sentence in ipairs(self.world:check()) do
    local line = line_of_sentence(self, sentence)
    if light and sentence:find "no light has any effect" then -- reworded, since a scene has no world to set
      line, sentence = light.line, "lights add nothing to full light: give the scene an 'ambient' below 1, such as 0.1"
    end
    warnings[index] = ("%s:%d: warning: %s"):format(self.file.path, line, sentence)
  end
  return warnings
end

return build_world
