-- Draws one moment of a scene as SVG.
local agent_view = require "perception.internal.agent_view"
local core = require "perception.core"
local markup = require "perception.internal.cli.markup"
local perception = require "perception"
local picture_lights = require "perception.internal.cli.picture_lights"
local projection = require "perception.internal.cli.projection"
local style = require "perception.internal.cli.picture_style"
local view_heading = require "perception.internal.view_heading"

local format = markup.format
local picture = {}

---@class perception.Painter
---@field scene perception.BuiltScene
---@field projection perception.Projection
local Painter = {}
Painter.__index = Painter

local NOISE_SECONDS = 1.5
local CAPTION_HEIGHT = 40

---The outline of each zone of an agent's vision.
---@param world any
---@param agent any
---@param reach number stands in for an unlimited range; with 0, such zones are left out
---@return number[][]
local function zone_outlines(world, agent, reach)
  local vision, outlines = agent.vision, {}
  if not vision or not agent.enabled or agent.removed then
    return outlines
  end
  local zones = { { name = "main", range = vision.range, fov = vision.fov } }
  zones[2] = { name = "peripheral", range = vision.peripheral_range or 0 }
  for index, zone in ipairs(vision.zones or {}) do
    zones[#zones + 1] = { name = zone.name or ("zone " .. index), range = zone.range, fov = zone.fov }
  end
  for _, zone in ipairs(zones) do
    local view
    if zone.range > agent_view.LONGEST_RANGE then
      view = reach > 0 and agent_view.cut_off(world, agent, reach, zone.fov, core.private.y_is_up(world))
    else
      view = zone.range > 0 and agent:view { zone = zone.name, tolerance = zone.range / 300 }
    end
    outlines[#outlines + 1] = view and view:polygon() or nil
  end
  return outlines
end

---"calm" while unaware, "alarmed" in the agent's highest state, and "wary" between.
---@param agent any
---@param memory any?
---@return string
local function mood_of(agent, memory)
  if not memory or memory.state == "unaware" then
    return "calm"
  end
  local states = agent.awareness.states or {}
  for _, threshold in pairs(states) do
    if threshold > (states[memory.state] or 1) then
      return "wary"
    end
  end
  return "alarmed"
end

---@param agent any
---@return any[]
local function memories_of(agent)
  return agent.awareness and not agent.removed and agent:memories() or {}
end

---@param agent any
---@return string
function Painter:view(agent)
  local paths, reach = {}, (self.projection.width + self.projection.height) / self.projection.scale
  for zone, outline in ipairs(zone_outlines(self.scene.world, agent, reach)) do
    paths[zone] = '<path d="' .. self.projection:path(outline, true) .. '"/>'
  end
  local mood = mood_of(agent, memories_of(agent)[1])
  return format('<g class="view %s">', mood) .. table.concat(paths) .. "</g>"
end

---Lines to the targets that an agent sees, and marks where it last knew the others to be.
---@param agent any
---@return string
function Painter:knowledge(agent)
  local parts, memories = {}, memories_of(agent)
  local x, y = self.projection:place(agent.eye)
  local function line(class, point)
    parts[#parts + 1] = format('<path class="%s" d="M%.1f %.1f %.1f %.1f"/>', class, x, y, self.projection:place(point))
  end
  for _, target in ipairs(agent:visible_targets()) do
    line("sight", target.eye)
  end
  for _, memory in ipairs(memories) do
    if memory.level > 0 and memory.position and not (memory.target and agent:sees(memory.target)) then
      line("recall", memory.position)
      local mark = '<g class="known" transform="translate(%.1f %.1f)"><circle r="8"/><text y="4">?</text></g>'
      parts[#parts + 1] = format(mark, self.projection:place(memory.position))
    end
  end
  local open = format('<g class="%s">', mood_of(agent, memories[1]))
  return open .. table.concat(parts) .. "</g>"
end

---@param agent any
---@return string
function Painter:figure(agent)
  local x, y = self.projection:place(agent.eye)
  local memory = memories_of(agent)[1]
  local senses = agent.vision or agent.hearing
  local class = (senses and mood_of(agent, memory) or "quarry") .. (agent.enabled and "" or " off")
  local parts = { format('<g class="agent %s" transform="translate(%.1f %.1f)">', class, x, y) }
  local ahead = perception.direction(view_heading(agent, self.projection.second == "z"), self.scene.axes)
  local dx, dy = 14 * ahead.x, 14 * ahead[self.projection.second] * self.projection.flip
  parts[2] = format('<path d="M0 0 %.1f %.1f"/><circle r="8"/><text y="25">%s</text>', dx, dy, agent.name or "")
  if memory and memory.level > 0 then
    local bar = '<rect class="%s" x="-18" y="-23" width="%.1f" height="6" rx="3"/>'
    parts[3] = format(bar, "track", 36) .. format(bar, "level", 36 * memory.level)
  end
  return table.concat(parts) .. "</g>"
end

---@param add fun(svg: string)
---@param playback perception.Playback
function Painter:noises(add, playback)
  for index = #playback.noises, 1, -1 do
    local noise = playback.noises[index]
    local age = (playback.time - noise.time) / NOISE_SECONDS
    if age > 1 then
      break
    end
    local radius = math.min(noise.range * self.projection.scale, 2 * self.projection.width)
    local open = format('<g class="noise" opacity="%.2f" ', 1 - age * age)
      .. format('transform="translate(%.1f %.1f)">', self.projection:place(noise.position))
    add(open .. format('<circle r="%.1f"/><circle r="%.1f"/><circle r="3"/></g>', radius, radius * math.sqrt(age)))
  end
end

---@param add fun(svg: string)
---@param playback perception.Playback
function Painter:sound_paths(add, playback)
  for index = #playback.sound_paths, 1, -1 do
    local path = playback.sound_paths[index]
    local age, places = (playback.time - path.time) / NOISE_SECONDS, {}
    if age > 1 then
      break
    end
    for number, point in ipairs(path.points) do
      places[number] = format("%.1f,%.1f", self.projection:place(point))
    end
    add(format('<polyline class="sound" opacity="%.2f" points="%s"/>', 1 - age ^ 4, table.concat(places, " ")))
  end
end

---@param playback perception.Playback
---@return string[] pieces back to front
function Painter:pieces(playback)
  local pieces = {}
  local function add(svg)
    pieces[#pieces + 1] = svg
  end
  local function each_agent(draw)
    for _, actor in ipairs(self.scene.actors) do
      if not actor.agent.removed then
        add(draw(self, actor.agent))
      end
    end
  end
  add(format('<rect class="floor" width="%d" height="%d"/>', self.projection.width, self.projection.height))
  picture_lights.floor(add, self.scene, self.projection)
  for _, actor in ipairs(self.scene.actors) do
    if actor.route then
      local outline = self.projection:route_outline(actor.route)
      add('<path class="route" d="' .. self.projection:path(outline, actor.route.loop) .. '"/>')
    end
  end
  each_agent(self.view)
  for _, obstacle in ipairs(self.scene.world:obstacles()) do
    add(self.projection:draw_obstacle(obstacle))
  end
  picture_lights.lamps(add, self.scene.world, self.projection)
  self:noises(add, playback)
  self:sound_paths(add, playback)
  each_agent(self.knowledge)
  each_agent(self.figure)
  return pieces
end

---A whole SVG file.
---@param playback perception.Playback
---@param latest string? the last line of the timeline so far
---@return string
function Painter:still(playback, latest)
  local width, height = self.projection.width, self.projection.height
  local total = height + CAPTION_HEIGHT
  return table.concat({
    format('<svg xmlns="http://www.w3.org/2000/svg" class="plan" width="%d" height="%d"', width, total)
      .. format(' viewBox="0 0 %d %d"><title>%s</title>', width, total, self.scene.title),
    "<style>" .. style .. "</style>",
    table.concat(self:pieces(playback), "\n"),
    format('<rect class="strip" y="%d" width="%d" height="%d"/>', height, width, CAPTION_HEIGHT),
    format('<text class="caption" x="28" y="%d">%s, %.1f s</text>', height + 25, self.scene.title, playback.time),
    format('<text class="caption latest" x="%d" y="%d">%s</text>', width - 28, height + 25, latest or ""),
    "</svg>\n",
  }, "\n")
end

---@param scene perception.BuiltScene
---@return perception.Painter
function picture.painter(scene)
  local function views_of(agent)
    return zone_outlines(scene.world, agent, 0)
  end
  return setmetatable({ scene = scene, projection = projection.new(scene, views_of) }, Painter)
end

return picture
