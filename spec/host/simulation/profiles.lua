-- The visions, hearings and awarenesses of a scene, some of them from a rule file that is edited as it plays.
local perception = require "perception"

local profiles = {}

-- Its blanks take whole numbers, which every Lua formats alike.
local RULE_FILE = [[
local size, edition = %d / 100, %d
local sentry = vision { range = size * (3 + edition), fov = 60 + 30 * edition, far_gain = 1 / edition }
return {
  sentry = sentry,
  captain = vision { extends = sentry, peripheral_range = size, rule = function(_, _, sighting)
    return sighting.exposure / edition
  end },
  ears = hearing { sensitivity = edition / 2, muffle = { stone = 0.7 / edition } },
  wits = awareness { fill_time = 0.3 * edition, states = { curious = 0.2 / edition, alerted = 0.9 } },
}
]]

local function load_rule_file(stage)
  stage.edition = 0
  return assert(perception.load_rules("rules.lua", {
    read = function()
      stage.edition = stage.edition + 1
      return RULE_FILE:format(math.floor(stage.scene.size * 100), stage.edition)
    end,
  }))
end

local function recording_rule(stage)
  return function(observer, target, sighting)
    stage:record("rule", observer, target, sighting)
    if target.data.crouching then
      return sighting.distance < stage.scene.size and stage.world:line_of_sight(observer.position, target.position)
    end
    return sighting.angle > 30 and 1 - sighting.angle / 200 or nil
  end
end

local function elaborate_vision(stage)
  local dice = stage.dice
  local range = dice:range()
  return perception.vision {
    range = range,
    fov = dice:fov(),
    vertical_fov = dice:maybe(0.3, dice:fov() / 2),
    far_gain = dice:maybe(0.5, dice:real(0, 1)),
    lose_range = dice:maybe(0.5, range + dice:length()),
    peripheral_range = dice:maybe(0.5, dice:length()),
    zones = dice:maybe(0.5, {
      { name = "focus", range = range + dice:length(), fov = dice:fov() / 3, gain = 2, far_gain = 0.3 },
      { name = "corner", range = dice:range(), fov = dice:fov(), vertical_fov = 90, gain = 0.4 },
    }),
    targets = dice:maybe(0.2, dice:pick { "unit", { "unit", "default" } }),
    blocked_by = dice:maybe(0.4, dice:layers()),
    allies = dice:chance(0.3),
    min_strength = dice:maybe(0.4, 0.5),
    max_targets = dice:maybe(0.3, dice:whole(1, 3)),
    interval = dice:maybe(0.3, dice:pick { 0.25, 0.3 }),
    rule = dice:maybe(0.4, recording_rule(stage)),
  }
end

-- Returns lists to pick from, and `reload`.
function profiles.make(stage)
  local scene = stage.scene
  if scene.plain then
    return { visions = { perception.vision { range = 3 * scene.size, fov = 90, max_targets = scene.max_targets } } }
  end

  local file, reload = load_rule_file(stage)
  local visions = { file.sentry, file.captain, perception.vision { extends = file.captain, rule = false, fov = 200 } }
  for index = 4, 12 do
    visions[index] = elaborate_vision(stage)
  end
  visions[13] = { range = math.huge, fov = 20 }
  local muffled = perception.hearing { sensitivity = 1.5, muffle = { default = 0.9, stone = 0.3, glass = 0.7 } }
  local states = { wary = 0.1, hunting = 0.5, alerted = 1 }
  local quick = { fill_time = 0.3, hold_time = 0.2, drain_time = 0.7, forget_time = 1, states = states }
  return {
    visions = visions,
    hearings = { file.ears, muffled, {} },
    awarenesses = { file.wits, perception.awareness(quick), quick, {} },
    reload = reload,
  }
end

return profiles
