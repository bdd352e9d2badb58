-- A world built afresh from the model's records. It has no history, so no cache or index of it can be stale.
local PairedWorld = require "spec.support.paired_world"
local perception = require "perception"

local twin = {}

local function no_hit() end

-- What the same questions are put to, in either world: { world, agents, obstacles, lights, fogs, point }.
local function side_of(paired, fogs)
  local side = { world = paired.world, fogs = fogs }
  for _, kind in ipairs { "agents", "obstacles", "lights" } do
    side[kind] = PairedWorld.handles(paired[kind])
  end
  function side.point(place)
    return paired:point(place)
  end
  return side
end

-- One of each method, and one that depends on light.
function twin.make_fogs(paired, spread)
  local fogs = {}
  for i, fields in ipairs {
    { team = "red" },
    { team = { "red", 3 }, method = "approximate" },
    { team = "blue", method = "approximate", max_rise = 2, observers = "default", blocked_by = { "default", "stone" } },
    { team = "blue", min_strength = 0.4, max_rise = 2 },
  } do
    fields.position, fields.cell_size = paired:point { -spread, -spread, 0 }, spread / 3
    fields.columns, fields.rows = 5, 4
    fogs[i] = paired.world:fog(fields)
  end
  return fogs
end

-- Returns the side of the world that has been played with, and that of its twin.
function twin.build(state)
  local paired = PairedWorld.new(state.paired.axes, state.has_raycast and no_hit or nil)
  local profiles = assert(perception.load_rules("rules", {
    read = function()
      return state.loaded_rules
    end,
  }))
  local own = { [state.eyes] = profiles.eyes, [state.profiles.ears] = profiles.ears }
  own[state.profiles.wits] = profiles.wits
  paired.world.ambient = state.paired.ambient
  for _, kind in ipairs { "obstacles", "agents", "lights" } do
    for _, record in ipairs(state.paired[kind]) do
      local copy = {}
      for field, value in pairs(record) do
        copy[field] = own[value] or value
      end
      if record.follows then
        copy.position, copy.heading = nil, nil
      end
      own[record] = paired:add(copy)
    end
  end
  return side_of(state.paired, state.kept.fogs), side_of(paired, twin.make_fogs(paired, state.scene.style.spread))
end

return twin
