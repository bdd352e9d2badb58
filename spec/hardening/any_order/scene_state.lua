-- A random scene with rules, senses and reloadable profiles; the objects that calls pick from; and the changes that
-- keep the world and the model in step.
local PairedWorld = require "spec.support.paired_world"
local RandomScene = require "spec.support.random_scene"
local perception = require "perception"
local twin = require "spec.hardening.any_order.twin"

local SceneState = {}
SceneState.__index = SceneState

local STYLES = { "whole", "flat", "whole_ground", "whole", "fractional" }
local MOST_REMOVED, FEWEST_OBSTACLES, CROWD_OF_OBSTACLES, LIGHTS = 6, 3, 40, 3

local RULES = [[return {
  eyes = vision { range = %.17g, fov = %d, interval = %g, blocked_by = { %q },
                  zones = { { name = %q, range = 0, fov = 0 } } },
  ears = hearing { muffle = { [%q] = 0.5 }, around = { "default", "glass" } },
  wits = awareness { fill_time = 0.5, forget_time = 100, states = { %s } },
}]]

-- Sets the text that the next load will read, and returns what the model should then hold of its vision.
function SceneState:rewrite_rules()
  local random = self.random
  local range, fov = self.scene:number(1, 2 * self.scene.style.spread), random:pick { 90, 180, 360 }
  local layer, zone = random:pick { "default", "stone" }, random:pick { "focus", "other" }
  local states = random:pick { "", "alerted = 1", "a = 0.1, b = 0.2, c = 0.3, suspicious = 0.4, alerted = 0.5" }
  self.rules = RULES:format(range, fov, random:pick { 0, 0, 0.5 }, layer, zone, layer, states)
  return { range = range, fov = fov, blocked_by = { layer } }
end

function SceneState:reload_rules()
  local eyes = self:rewrite_rules()
  assert(self.reload())
  self.loaded_rules = self.rules
  for field, value in pairs(eyes) do
    self.eyes[field] = value
  end
end

-- Rules and intervals are added in ways that leave the model right.
local function extend_scene(state, scene)
  function scene.vision()
    if state.random:chance(0.3) then
      return state.eyes
    end
    local vision = RandomScene.vision(scene)
    vision.rule, vision.interval = state.random:maybe(0.5, state.rule), state.random:maybe(state.interval_share, 0.5)
    vision.zones = state.random:maybe(0.5, { { name = "focus", range = vision.range / 2, fov = vision.fov, gain = 2 } })
    return vision
  end
  function scene.add_agent()
    local record = RandomScene.add_agent(scene)
    scene.paired:set(record, "hearing", state.random:maybe(0.7, state.profiles.ears))
    scene.paired:set(record, "awareness", state.random:maybe(0.7, state.profiles.wits))
    return record
  end
  function scene.paired.convert(paired, field, value)
    if value == state.eyes then
      return state.random:pick { value.profile, { extends = value.profile, rule = state.rule } }
    end
    return PairedWorld.convert(paired, field, value)
  end
end

local function make_strangers(raycast)
  local world = perception.world { axes = "y-up", raycast = raycast }
  local agent = world:add_agent { vision = { range = 5 }, awareness = {} }
  local fog = world:fog { columns = 2, rows = 3 }
  return { world, agent, world:add_tiles { cells = { "#." } }, agent:view(), fog, agent.vision, agent.awareness }
end

-- `self` already has its `rule`, `raycast` and `read_rules`.
function SceneState:build(seed)
  self.has_raycast = seed % 3 > 0
  local scene = RandomScene.new(STYLES[seed % #STYLES + 1], seed, self.has_raycast and self.raycast or nil)
  self.scene, self.paired, self.world, self.random = scene, scene.paired, scene.paired.world, scene.random
  self.removed, self.interval_share = { agents = {}, obstacles = {}, lights = {} }, self.random:pick { 0, 0.3 }
  self.eyes = self:rewrite_rules()
  self.profiles, self.reload = assert(perception.load_rules("rules", { read = self.read_rules }))
  self.eyes.profile, self.loaded_rules = self.profiles.eyes, self.rules
  extend_scene(self, scene)
  scene:add_agents()
  self:set_ambient(self.random:pick { 0.25, 1 })
  self:drop_removed()
  self.kept = { list = {}, view = self.world:view { origin = { 0, 0 }, range = 0 } }
  self.kept.fogs = twin.make_fogs(self.paired, scene.style.spread)
  self.kept.group = self.world:group(3)
  self.kept.snapshot = self.world:snapshot()
  self.kept.recording = self.world:record()
  self.strangers = make_strangers(self.raycast)
end

local function pick_handle(state, kind)
  local removed = state.random:chance(0.1) and state.random:pick(state.removed[kind])
  return removed or state.random:pick(state.paired[kind]).handle
end

function SceneState:agent()
  return pick_handle(self, "agents")
end

function SceneState:light()
  return pick_handle(self, "lights")
end

function SceneState:fog()
  return self.random:pick(self.kept.fogs)
end

-- Favours one that has the field `wanted`.
function SceneState:obstacle(wanted)
  for _, record in ipairs(self.paired.obstacles) do
    if wanted and record[wanted] and self.random:chance(0.7) then
      return record.handle
    end
  end
  return pick_handle(self, "obstacles")
end

function SceneState:any_object()
  local own = { self.world, self.kept.view, self:fog(), self.profiles.eyes, self.profiles.ears, self.profiles.wits }
  own[#own + 1] = self.kept.group
  own[#own + 1] = self:light()
  own[#own + 1] = self.kept.snapshot
  own[#own + 1] = self.kept.recording
  return self.random:pick { self:agent(), self:obstacle(), self.random:pick(own), self.random:pick(self.strangers) }
end

local function record_of(records, handle)
  for _, record in ipairs(records) do
    if rawequal(record.handle, handle) and not handle.removed then
      return record
    end
  end
end

local IN_MODEL = { position = true, heading = true, eye_height = true, sight_points = true, radius = true }
for field in ("layer team visibility vision hearing awareness enabled name body"):gmatch("%S+") do
  IN_MODEL[field] = true
end

function SceneState:restore_agent(handle, field)
  local record = record_of(self.paired.agents, handle)
  field = field == "forward" and "heading" or field
  if record and field == "pitch" then
    handle.pitch = 0
  elseif record and field == "ignore" then
    handle.ignore = nil
  end
  if record and IN_MODEL[field] then
    self:drop_removed()
    self.paired:set(record, field, record[field])
  end
end

function SceneState:restore_obstacle(handle)
  local record = record_of(self.paired.obstacles, handle)
  if not record then
    return
  end
  handle.opacity = 1
  if record.kind == "wall" then
    self.paired:set(record, "blocks_from", handle.blocks_from)
  end
  for _, field in ipairs { "position", "heading", "layer", "enabled", "name", "height", "size", "radius" } do
    if record[field] ~= nil then
      self.paired:set(record, field, record[field])
    end
  end
  for row, values in ipairs(record.cells or record.heights or {}) do
    for column, value in ipairs(values) do
      handle:set(column, row, value)
    end
  end
end

function SceneState:set_ambient(level)
  self.world.ambient, self.paired.ambient = level, level
end

local LIGHT_FIELDS = { "range", "fov", "brightness", "blocked_by", "enabled", "name" }

function SceneState:restore_light(handle)
  local record = record_of(self.paired.lights, handle)
  if record then
    handle.follows = nil
    for _, field in ipairs(LIGHT_FIELDS) do
      handle[field] = record[field]
    end
    handle.position, handle.heading = self.paired:point(record.position), record.heading
    handle.follows = record.follows and record.follows.handle
  end
end

function SceneState:add_light()
  local scene, random = self.scene, self.random
  local record = scene:record("light")
  record.layer, record.blocked_by, record.brightness = nil, scene:layers(), 0.3
  record.range, record.fov = 2 * scene.style.spread, random:pick { 90, 360 }
  self.paired:set(self.paired:add(record), "follows", random:maybe(0.5, random:pick(self.paired.agents)))
end

-- Takes out of the model what has been removed from the world, and replaces it.
function SceneState:drop_removed()
  local scene, paired = self.scene, self.paired
  for _, kind in ipairs { "agents", "obstacles", "lights" } do
    for i = #paired[kind], 1, -1 do
      local record = paired[kind][i]
      if record.follows and record.follows.handle.removed then -- a twin could not follow it
        record.handle:remove()
      end
      if record.handle.removed then
        table.remove(paired[kind], i)
        table.insert(self.removed[kind], 1, record.handle)
        self.removed[kind][MOST_REMOVED + 1], scene.is_body[record.body or record] = nil, nil
        self:restore_obstacle(record.body and record.body.handle) -- it may have gone in the middle of a move
      elseif record.body and record.body.handle.removed then
        record.body = nil
      end
    end
  end
  while #paired.agents < scene.style.agents do
    scene:add_agent()
  end
  while #paired.obstacles < math.max(scene.style.obstacles, FEWEST_OBSTACLES) do
    scene:add_obstacle()
  end
  while #paired.lights < LIGHTS do
    self:add_light()
  end
end

-- So many come or go that the indexes are laid out again, which the next few queries then share.
function SceneState:rebuild_level()
  local obstacles = self.paired.obstacles
  local is_crowded = #obstacles > CROWD_OF_OBSTACLES
  for i = 1, is_crowded and #obstacles - FEWEST_OBSTACLES or CROWD_OF_OBSTACLES do
    if is_crowded then
      obstacles[i].handle:remove()
    else
      self.scene:add_obstacle(self.random:pick { "wall", "wall", "circle" })
    end
  end
  self:drop_removed()
end

-- More than `memories` has room for on the C stack.
function SceneState:fill_a_mind()
  local agent = self.random:pick(self.paired.agents).handle
  for _ = 1, agent.awareness and 20 or 0 do
    agent:alert(nil, { position = agent, level = self.random:real(0, 1) })
  end
end

-- Wrecks the world, and goes back to a snapshot, so the model is right again. Inside a callback it can take none.
function SceneState:take_a_detour()
  local world = self.world
  local ok, snapshot = pcall(world.snapshot, world)
  if ok then
    self.random:pick(world:obstacles()):remove()
    self.random:pick(world:agents()):remove()
    self.random:pick(world:agents()).body = world:add_circle { radius = 3 }
    world:add_agent {}
    world:restore(snapshot)
  end
end

function SceneState:change()
  local luck = self.random:real(0, 1)
  self:drop_removed()
  if luck < 0.45 then
    self.scene:change_agent()
    self:drop_removed()
  elseif luck < 0.72 then
    self.scene:change_obstacle()
  elseif luck < 0.8 then
    self:take_a_detour()
  elseif luck < 0.92 then
    self:reload_rules()
  elseif luck < 0.97 then
    self:fill_a_mind()
  else
    self:rebuild_level()
  end
end

return SceneState
