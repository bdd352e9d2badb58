-- All that a game can read of a world's state, as lines of text. Two states are the same if their lines are.
local world_text = {}

world_text.FIELDS = {
  agent = [[position heading forward pitch eye_height sight_points radius layer team visibility vision hearing awareness
    enabled name data ignore body]],
  obstacle = [[position heading layer enabled opacity opacity_depth blocks_from name data height size radius points
    closed cells heights vertices triangles cell_size]],
  light = "position heading forward range fov vertical_fov brightness far_gain blocked_by follows enabled name data",
}

-- Objects are told apart by identity, since a name can change.
local identities, identity_count = setmetatable({}, { __mode = "k" }), 0

local function identity(value)
  if not identities[value] then
    identity_count = identity_count + 1
    identities[value] = "@" .. identity_count
  end
  return identities[value]
end

function world_text.value(value)
  if type(value) == "number" then
    return ("%.17g"):format(value)
  elseif getmetatable(value) == "perception.vec" then
    return ("(%.17g %.17g %.17g)"):format(value:unpack())
  elseif type(value) ~= "table" then
    return type(value) == "userdata" and identity(value) or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = key .. "=" .. world_text.value(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

function world_text.object(object)
  local parts = { identity(object), tostring(object), tostring(object.removed) }
  for field in world_text.FIELDS[getmetatable(object):match "%w+$"]:gmatch "%S+" do
    local value = object[field]
    parts[#parts + 1] = field == "data" and type(value) == "table" and identity(value) or world_text.value(value)
  end
  return table.concat(parts, " ")
end

function world_text.lines(world)
  local lines, agents = { "ambient " .. world.ambient }, world:agents()
  for _, list in ipairs { agents, world:obstacles(), world:lights() } do
    for _, object in ipairs(list) do
      lines[#lines + 1] = world_text.object(object)
    end
  end
  for _, agent in ipairs(agents) do
    local memories = agent:memories()
    lines[#lines + 1] = world_text.value {
      agent:visible_targets(),
      agent:seen_by(),
      memories,
      world:team_sees("red", agent),
      world:light_at(agent),
      world:agents_within(agent, 6),
      { world:line_of_sight(agent.eye, agents[1].eye) },
    }
    for _, memory in ipairs(memories) do
      lines[#lines + 1] = memory.target and memory.target.removed and world_text.object(memory.target) or nil
    end
  end
  return lines
end

return world_text
