-- Run by counting_host.c, with a number of updates. Everything in a world comes and goes, while the level drifts across
-- the map. What Lua and the core hold together must stop growing.
local read_counts, updates = ...
local Random = require "spec.support.random"
local memory = require "spec.support.memory"
local perception = require "perception"

local AGENTS, OBSTACLES, HANDLERS, SIZE, STAGES = 24, 24, 8, 100, 10
-- From the mean of stages 4 to 6 to that of the last three. One stage differs from the next by up to 45 KB, with
-- what is alive just then. Arrays also grow now and then, when a frame is the busiest yet.
local MOST_GROWTH = 24 * 1024

local random, world = Random.new(1), perception.world { ambient = 0.5 }
local agents, obstacles, unsubscribers, events, drift = {}, {}, {}, {}, 0
local lights, snapshots, group = {}, {}, world:group(AGENTS)
local EVENTS = { "enter", "leave", "reveal", "hide", "hear", "state" }

local function somewhere()
  return { drift + random:real(0, SIZE), random:real(0, SIZE) }
end

local function counter(event)
  return function()
    events[event] = (events[event] or 0) + 1
  end
end

local function rule(_, _, sighting)
  return sighting.distance < 30
end

local SHAPES = {
  { "add_wall", { points = { 0, 0, 10, 0, 10, 10 } } },
  { "add_polygon", { points = { 0, 0, 5, 0, 0, 5 }, opacity = 0.5 } },
  { "add_box", { size = { 4, 4 }, layer = "stone" } },
  { "add_sphere", { radius = 3 } },
  { "add_tiles", { cells = { "#.", ".#" }, cell_size = 3 } },
  { "add_mesh", { vertices = { 0, 0, -1, 8, 0, -1, 4, 0, 5 }, triangles = { 1, 2, 3 } } },
  { "add_terrain", { heights = { { -1, -1 }, { -1, 1 } }, cell_size = 10 } },
}

local function replace_obstacle(slot)
  if obstacles[slot] then
    obstacles[slot]:remove()
  end
  local shape = random:pick(SHAPES)
  shape[2].position = somewhere()
  obstacles[slot] = world[shape[1]](world, shape[2])
end

local function replace_agent(slot, name)
  local old = agents[slot]
  if old then
    old:remove()
    if old.body then
      old.body:remove()
    end
  end
  agents[slot] = world:add_agent {
    name = name,
    position = somewhere(),
    team = random:whole(1, 3),
    body = random:chance(0.2) and world:add_circle { radius = 1 } or nil,
    vision = { range = 40, fov = 120, interval = random:maybe(0.3, 0.3), rule = random:maybe(0.2, rule) },
    ignore = random:maybe(0.2, obstacles[slot]),
    hearing = { muffle = { stone = 0.5 } }, -- with `around`, its kept corners would take too long to reach their cap
    awareness = { fill_time = 0.3, forget_time = 2 },
  }
  local event = random:pick(EVENTS)
  agents[slot]:on(event, counter(event))
  group:set(slot, agents[slot])
end

local function replace_handler(slot)
  if unsubscribers[slot] then
    unsubscribers[slot]()
  end
  local event = random:pick(EVENTS)
  unsubscribers[slot] = world:on(event, counter(event))
end

local function replace_light(slot, agent)
  if lights[slot] then
    lights[slot]:remove()
  end
  lights[slot] = world:add_light { follows = agent, range = 30, blocked_by = "stone" }
end

local function go_back(slot)
  snapshots[slot] = world:snapshot(snapshots[slot])
  world:restore(random:pick(snapshots) or snapshots[slot])
  world:restore(snapshots[slot])
  assert(world:load_knowledge(world:save_knowledge()))
end

local function ask(agent)
  agent:view()
  agent:scan { rays = 8 }
  agent:memories()
  world:agents_within(agent, 20)
  world:can_place { position = agent.position, radius = 3 }
  world:fog({ team = agent.team, position = agent.position, cell_size = 5, columns = 4, rows = 4 }):update()
end

local function play(update)
  drift = update / 10
  replace_agent(random:whole(1, AGENTS), "agent " .. update)
  replace_obstacle(random:whole(1, OBSTACLES))
  replace_handler(random:whole(1, HANDLERS))
  local agent, other = random:pick(agents), random:pick(agents)
  agent.position, agent.heading = somewhere(), random:real(0, 360)
  world:noise { position = somewhere(), range = 20, source = random:maybe(0.5, other), data = { update } }
  if update % 16 == 0 then
    agent:alert(other)
    other:forget()
    ask(agent)
    replace_light(random:whole(1, 4), agent)
  end
  if update % 8 == 0 then
    go_back(update / 8 % 2 + 1)
  end
  world:update(0.1, random:maybe(0.2, AGENTS / 2))
end

for slot = 1, AGENTS do
  replace_agent(slot)
end

local stage_length, held = math.floor(assert(tonumber(updates), "give the number of updates") / STAGES), {}
for stage = 1, STAGES do
  for update = 1, stage_length do
    play((stage - 1) * stage_length + update)
  end
  memory.collect()
  held[stage] = select(2, read_counts())
end

print(("bytes held after each %d updates: %s"):format(stage_length, table.concat(held, " ")))
for _, event in ipairs(EVENTS) do
  assert((events[event] or 0) > stage_length, "the scene is too quiet to show anything")
end
assert(held[STAGES] > collectgarbage "count" * 512, "the host does not count")
local growth = (held[STAGES - 2] + held[STAGES - 1] + held[STAGES] - held[4] - held[5] - held[6]) / 3
assert(growth <= MOST_GROWTH, "memory keeps growing")
