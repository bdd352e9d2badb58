-- Every kind of query, put to a world and to its twin. Each question draws its arguments from `scene`, whose dice
-- are wound back in between.
local audit = require "spec.hardening.any_order.audit"

local questions = {}

local LAYERS = { "default", "stone", "glass" }

local function point(side, scene)
  return side.point(scene:place())
end

local function filter(side, scene, fields)
  fields.blocked_by, fields.ignore = scene:layers(), scene.random:maybe(0.3, scene.random:pick(side.obstacles))
  return fields
end

local function seeing_agent(side, random)
  local agent = random:pick(side.agents)
  return agent.vision and agent
end

local function building(side, scene)
  local random, size = scene.random, scene.style.size
  local fields = random:pick { { radius = size / 3 }, { size = side.point { size, size / 2, size }, heading = 30 } }
  fields.position, fields.ground, fields.agents = point(side, scene), random:pick(LAYERS), scene:layers()
  fields.method, fields.max_slope, fields.max_rise = random:pick { "exact", "probes" }, 40, random:maybe(0.5, size)
  return filter(side, scene, fields)
end

local function view_options(scene)
  local random = scene.random
  return { method = random:pick { "exact", "rays" }, resolution = 0.05, target_height = random:maybe(0.3, 0.25) }
end

local function outlook(side, scene, fields)
  fields.origin, fields.range = point(side, scene), scene.style.spread
  return filter(side, scene, fields)
end

local function noise(side, scene)
  local source = scene.random:maybe(0.5, scene.random:pick(side.agents))
  return { position = point(side, scene), range = 3 * scene.style.spread, source = source, level = 0.4 }
end

local function visible_cells(fog)
  fog:update()
  return (fog:bytes():gsub("[^\255]", "."):gsub("\255", "#"))
end

-- Their answers do not depend on what the agents know.
questions.ABOUT_THE_LEVEL = {
  lines = function(side, scene)
    return side.world:line_of_sight(point(side, scene), point(side, scene), filter(side, scene, {}))
  end,
  raycasts = function(side, scene, random)
    local direction = side.point { random:whole(1, 3), random:whole(-3, 3), random:whole(-1, 1) }
    return side.world:raycast(point(side, scene), direction, math.huge, filter(side, scene, {}))
  end,
  views = function(side, scene, random)
    local agent, light = seeing_agent(side, random), random:pick(side.lights)
    local view = side.world:view(outlook(side, scene, view_options(scene)))
    return view, agent and agent:view(view_options(scene)), light:view(view_options(scene))
  end,
  scans = function(side, scene, random)
    local agent, light = seeing_agent(side, random), random:pick(side.lights)
    local scan = side.world:scan(outlook(side, scene, { rays = 9 }))
    return scan, agent and agent:scan { rays = 9 }, light:scan { rays = 9 }
  end,
  light = function(side, scene, random)
    return side.world:light_at(point(side, scene)), side.world:light_at(random:pick(side.agents))
  end,
  noises = function(side, scene, random)
    return random:pick(side.agents):explain_noise(noise(side, scene))
  end,
  danger = function(side, scene, random)
    return side.world:danger(random:pick(side.agents), point(side, scene))
  end,
  ground = function(side, scene, random)
    local place, limit = scene:place(), random:maybe(0.5, 1)
    return side.world:ground_at(side.point(place), LAYERS, limit),
      side.world:height_at(place[1], place[2], LAYERS, limit)
  end,
  placement = function(side, scene)
    local grid = building(side, scene)
    grid.columns, grid.rows, grid.cell_size = 3, 2, scene.style.size
    return side.world:placement_map(grid), side.world:can_place(building(side, scene))
  end,
  fog = function(side, _, random)
    return visible_cells(random:pick(side.fogs))
  end,
}

-- A twin has no handle for a removed target, which changes its place among equals too.
local function memories_of(agent)
  local texts = {}
  for i, memory in ipairs(agent:memories()) do
    memory.target = memory.target and not memory.target.removed and memory.target or nil
    texts[i] = audit.digest(memory, 2)
  end
  table.sort(texts)
  return texts
end

questions.ABOUT_KNOWLEDGE = {
  explanations = function(side, _, random)
    local observer, answers = random:pick(side.agents), {}
    for i, target in ipairs(side.agents) do
      answers[i] = target ~= observer and { observer:explain(target), observer.vision and observer:can_see(target) }
    end
    return answers
  end,
  knowledge = function(side)
    local answers = side.world:group(side.agents):nearest_targets()
    for i, agent in ipairs(side.agents) do
      answers[i] = { answers[i], agent:seen_by(), side.world:team_sees("red", agent), memories_of(agent) }
    end
    return answers
  end,
}

-- Turns on what the brute-force model of sight leaves out.
local function add_features(side, scene, random)
  local cover, rider, unit = random:pick(side.obstacles), random:pick(side.agents), random:pick(side.agents)
  cover.opacity = 0.5
  if cover.kind ~= "wall" and cover.kind ~= "mesh" then
    cover.opacity_depth = random:maybe(0.5, scene.style.size)
  end
  rider.ignore, rider.pitch = random:pick(side.obstacles), random:pick { 0, -20, 30 }
  unit.vision = { range = 2 * scene.style.spread, max_targets = 1, team_sees_all = true, min_strength = 0.3 }
end

-- These change the world.
questions.ABOUT_AN_UPDATE = {
  events = function(side, scene, random)
    local events, unsubscribers = {}, {}
    for event in ("leave enter hide reveal hear state"):gmatch "%S+" do
      unsubscribers[event] = side.world:on(event, function(subject, other, ...)
        local is_gone = getmetatable(other) == "perception.agent" and other.removed
        events[#events + 1] = audit.digest({ event, subject, not is_gone and other or nil, ... }, 2)
      end)
    end
    add_features(side, scene, random)
    random:pick(side.agents).position = point(side, scene)
    side.world:noise(noise(side, scene))
    side.world:update(0.75) -- longer than any interval
    for _, unsubscribe in pairs(unsubscribers) do
      unsubscribe()
    end
    table.sort(events) -- the order of teams follows a world's history
    return events
  end,
}

-- Raises unless both sides give the same answers, to the last bit. Returns how many it compared.
function questions.compare(list, scene, played, fresh)
  local names, random = {}, scene.random
  for name in pairs(list) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local dice = random.state
    local answer = audit.digest({ list[name](played, scene, random) }, 5)
    random.state = dice
    local expected = audit.digest({ list[name](fresh, scene, random) }, 5)
    scene:check(answer == expected, ("%s should be as in a new world:\n%s\n%s"):format(name, expected, answer))
  end
  return #names
end

return questions
