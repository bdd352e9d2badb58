-- Records a scene as it plays, and writes the page that replays it.
-- The page holds each distinct piece of markup once, and a frame is a list of their numbers. Nothing of the
-- designer's goes into its script.
local markup = require "perception.internal.cli.markup"
local picture = require "perception.internal.cli.picture"
local picture_style = require "perception.internal.cli.picture_style"
local playback_module = require "perception.internal.cli.playback"
local script = require "perception.internal.cli.replay_script"
local style = require "perception.internal.cli.replay_style"

local format = markup.format
local replay = {}

---@class perception.Recorder
---@field painter perception.Painter
---@field interval number seconds between frames
---@field due number the time of the next frame
---@field spare_frames integer how many more may be added for events that fall between frames
---@field frames string[]
---@field happenings perception.Happening[]
---@field shapes perception.Pool
---@field cards perception.Pool
local Recorder = {}
Recorder.__index = Recorder

---@alias perception.Pool { list: string[], numbers: table<string, integer> }

local FRAMES_A_SECOND, MIN_FRAMES, MAX_FRAMES = 20, 10, 1200
-- Bounds the page's size: a long or crowded scene gets fewer frames.
local MAX_EXPLANATIONS = 100000

---@param pool perception.Pool
---@param pieces string[]
---@return string
local function numbers_in(pool, pieces)
  local numbers = {}
  for index, piece in ipairs(pieces) do
    if not pool.numbers[piece] then
      pool.numbers[piece] = #pool.list
      pool.list[#pool.list + 1] = piece
    end
    numbers[index] = pool.numbers[piece]
  end
  return table.concat(numbers, " ")
end

---@param agent any
---@param index integer
---@param target any?
---@param memory any?
---@param why any? what `explain` gave
---@return string
local function card(agent, index, target, memory, why)
  local verdict = why and (why.visible and "in sight" or why.reason:gsub("_", " ")) or "heard"
  local parts = {
    format('<article class="%s" data-of="%d">', picture.mood(agent, memory), index),
    format(
      "<h3>%s</h3><mark>%s</mark>",
      playback_module.name_of(target),
      (why or not target) and verdict or "recalled"
    ),
    why and format("<p>%s</p>", tostring(why)) or "",
  }
  if memory then
    local percent = math.floor(memory.level * 100 + 0.5)
    parts[4] = format('<div class="meter"><i style="width:%d%%"></i></div>', percent)
    parts[5] =
      format("<small>%s, %d%%; last by %s, %.1f s ago</small>", memory.state, percent, memory.sense, memory.age)
  end
  if why and why.reason ~= "filtered" and why.light < 1 then
    parts[#parts + 1] = format("<small>in %.0f%% light</small>", why.light * 100)
  end
  return table.concat(parts) .. "</article>"
end

---What each agent sees and remembers. Those whom its vision filters out come last.
---@param actors perception.Actor[]
---@return string[]
local function cards_of(actors)
  local cards, filtered = {}, {}
  for index, actor in ipairs(actors) do
    local agent, explained = actor.agent, {}
    for _, other in ipairs(agent.vision and not agent.removed and actors or {}) do
      local target = other.agent
      if target ~= agent and not target.removed then
        local why, memory = agent:explain(target), agent.awareness and agent:memory(target)
        local list = why.reason == "filtered" and not memory and filtered or cards
        list[#list + 1], explained[target] = card(agent, index, target, memory, why), true
      end
    end
    for _, memory in ipairs(picture.memories(agent)) do
      if not explained[memory.target] then
        cards[#cards + 1] = card(agent, index, memory.target, memory)
      end
    end
  end
  for _, piece in ipairs(filtered) do
    cards[#cards + 1] = piece:gsub('^<article class="', "%0filtered ")
  end
  return cards
end

---@param playback perception.Playback
function Recorder:step(playback)
  local time, scene, latest = playback.time, playback.scene, self.happenings[#self.happenings]
  if time >= self.due - 1e-9 or time >= scene.duration then
    self.due = self.due + self.interval
  elseif latest and latest.time == time and self.spare_frames > 0 then
    self.spare_frames = self.spare_frames - 1
  else
    return
  end
  local shapes = numbers_in(self.shapes, self.painter:pieces(playback))
  local cards = numbers_in(self.cards, cards_of(scene.actors))
  self.frames[#self.frames + 1] = ('<i data-time="%.3f" data-shapes="%s" data-cards="%s"></i>'):format(
    time,
    shapes,
    cards
  )
end

local PAGE = [[
<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>$title</title><style>$style</style></head>
<body><main>
<header><h1>$title</h1><ul class="legend"><li class="calm">unaware<li class="wary">suspecting<li class="alarmed">certain
<li class="heard">noise<li class="mark">last known position</ul></header>
<svg id="plan" class="plan" viewBox="0 0 $width $height" role="img" aria-label="The level from above"></svg>
<footer><button id="play">Play</button>
<input id="scrub" type="range" min="0" max="$duration" step="any" value="0" aria-label="Time">
<output id="clock"></output></footer>
</main><aside>
<h2>Through the eyes of</h2><nav id="observers">$observers</nav><section id="cards"></section>
<h2>Timeline</h2><section id="timeline">$timeline</section>
</aside>
<template id="shapes"><svg>$shapes</svg></template>
<template id="notes">$cards</template>
<template id="frames">$frames</template>
<script>$script</script></body></html>
]]

---@return string
function Recorder:page()
  local scene, projection = self.painter.scene, self.painter.projection
  local observers, timeline = {}, {}
  for index, actor in ipairs(scene.actors) do
    if actor.agent.vision or actor.agent.awareness then
      observers[#observers + 1] = format('<button data-agent="%d">%s</button>', index, actor.name)
    end
  end
  for index, event in ipairs(self.happenings) do
    local row = '<button class="%s-event" data-time="%.3f"><time>%.2f</time><span>%s</span></button>'
    timeline[index] = format(row, event.kind, event.time, event.time, event.text)
  end
  return (
    PAGE:gsub("%$(%a+)", {
      title = markup.escape(scene.title),
      style = picture_style .. style,
      width = projection.width,
      height = projection.height,
      duration = ("%.3f"):format(scene.duration),
      observers = table.concat(observers),
      timeline = table.concat(timeline, "\n"),
      shapes = table.concat(self.shapes.list, "\n"),
      cards = table.concat(self.cards.list, "\n"),
      frames = table.concat(self.frames, "\n"),
      script = script,
    })
  )
end

---@param painter perception.Painter
---@return perception.Recorder
function replay.recorder(painter)
  local scene = painter.scene
  local affordable = math.floor(MAX_EXPLANATIONS / math.max(#scene.actors * #scene.actors, 1))
  local frames = math.max(MIN_FRAMES, math.min(MAX_FRAMES, affordable))
  return setmetatable({
    painter = painter,
    interval = math.max(1 / FRAMES_A_SECOND, scene.duration / frames),
    due = 0,
    spare_frames = frames,
    frames = {},
    happenings = {},
    shapes = { list = {}, numbers = {} },
    cards = { list = {}, numbers = {} },
  }, Recorder)
end

return replay
