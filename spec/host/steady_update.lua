-- Run by counting_host.c. Once a busy scene has been through its motion, repeating it must call no allocator.
local allocator_calls = ...
local Random = require "spec.support.random"
local perception = require "perception"

local AGENTS, WALLS, SIZE = 300, 200, 1000
local PERIOD, WARM_UP_PERIODS, MEASURED_PERIODS = 40, 10, 10

local random, world = Random.new(1), perception.world()
local events, rule_calls = 0, 0

local function somewhere()
  return { random:real(0, SIZE), random:real(0, SIZE) }
end

local function rule(_, _, sighting)
  rule_calls = rule_calls + 1
  return sighting.distance < 120
end

for _ = 1, WALLS do
  world:add_wall { points = { 0, 0, 40, 0 }, position = somewhere(), heading = random:real(0, 360) }
end
local walls = world:obstacles()
world:add_tiles { cells = { "#.#", "...", "#.#" }, cell_size = 20, position = somewhere() }

local agents, homes, poses = {}, {}, {}
for i = 1, AGENTS do
  homes[i] = somewhere()
  agents[i] = world:add_agent {
    position = homes[i],
    team = i % 3,
    radius = random:maybe(0.3, 4),
    hearing = i % 2 == 0 and { around = "default" } or nil,
    body = random:chance(0.1) and world:add_circle { radius = 3 } or nil,
    vision = {
      range = 150,
      fov = 120,
      team_sees_all = i % 4 == 0,
      max_targets = i % 4 == 0 and 1,
      interval = random:maybe(0.3, 0.25),
      rule = random:maybe(0.3, rule),
    },
  }
end

for _, event in ipairs { "enter", "leave", "reveal", "hide" } do
  world:on(event, function()
    events = events + 1
  end)
end

local noise = { range = 100 }

-- Every agent walks a circle, one makes a noise, and a few walls swing. Returns how often the allocator was called.
-- With `snapshots`, each frame is saved in one of those, and starts from the state of three frames ago.
local function play(periods, budget, snapshots)
  local before = allocator_calls()
  for frame = 1, periods * PERIOD do
    local heading = frame % PERIOD * 360 / PERIOD
    if snapshots then
      world:snapshot(snapshots[frame % #snapshots + 1])
      world:restore(snapshots[(frame + 1) % #snapshots + 1])
    end
    for i, home in ipairs(homes) do
      local angle = math.rad(heading + i)
      poses[4 * i - 3], poses[4 * i - 2] = home[1] + 60 * math.cos(angle), home[2] + 60 * math.sin(angle)
      poses[4 * i - 1], poses[4 * i] = 0, heading + i
    end
    world:set_poses(agents, poses)
    for i = 1, 10 do
      local door = walls[i]
      door.heading = heading
    end
    noise.source = agents[frame % PERIOD + 1]
    world:noise(noise)
    world:update(1 / 16, budget)
  end
  return allocator_calls() - before
end

-- Otherwise sweeping the garbage of the set-up would be counted.
collectgarbage "stop"

local function check(title, budget, snapshots)
  play(WARM_UP_PERIODS, budget, snapshots)
  events, rule_calls = 0, 0
  local calls = play(MEASURED_PERIODS, budget, snapshots)
  print(
    ("%s: %d allocator calls in %d updates, with %d events"):format(title, calls, MEASURED_PERIODS * PERIOD, events)
  )
  assert(events > 1000 and rule_calls > 1000, "the scene is too quiet to show anything")
  assert(calls == 0, "a steady update called the allocator")
end

assert(allocator_calls() > AGENTS, "the host does not count")
check "every observer"
check("with a budget", AGENTS / 3)
check("with rollback", nil, { world:snapshot(), world:snapshot(), world:snapshot(), world:snapshot() })
