-- What a recording adds to a frame of 30 guards who watch one player, and whether its memory stays flat.
local core = require "perception.bench.core"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"
local race = require "bench.lib.race"

local GUARDS, CRATES, SIDE = 30, 60, 60
local RATE, WINDOW = 60, 30
local LAP = 20 * RATE -- frames in which everyone walks a circle
local ROUNDS = 7

local function new_game()
  local world, random, game = perception.world(), new_random(), { agents = {}, poses = {} }
  for _ = 1, CRATES do
    world:add_box { position = { random(0, SIDE), random(0, SIDE) }, size = { 2, 1 }, heading = random(0, 90) }
  end
  local vision = perception.vision { range = 30, fov = 110, far_gain = 0.4 }
  local awareness, homes = perception.awareness { fill_time = 2 }, {}
  for index = 1, GUARDS do
    game.agents[index] = world:add_agent { name = "guard " .. index, team = 1, vision = vision, awareness = awareness }
    homes[index] = { random(0, SIDE), random(0, SIDE), 4 }
  end
  game.world, game.player = world, world:add_agent { name = "player", radius = 0.4 }
  game.agents[GUARDS + 1], homes[GUARDS + 1] = game.player, { SIDE / 2, SIDE / 2, 12 }
  for frame = 1, LAP do
    local poses = {}
    for index, home in ipairs(homes) do
      local heading = 360 * frame / LAP + 47 * index
      local x, y = home[1] + home[3] * math.sin(math.rad(heading)), home[2] - home[3] * math.cos(math.rad(heading))
      poses[4 * index - 3], poses[4 * index - 2], poses[4 * index - 1], poses[4 * index] = x, y, 0, heading
    end
    game.poses[frame] = poses
  end
  return game
end

-- Returns the mean nanoseconds of a frame.
local function play_lap(game, explains)
  local started = harness.now()
  for _, poses in ipairs(game.poses) do
    game.world:set_poses(game.agents, poses)
    game.world:update(1 / RATE)
    for index = 1, explains and GUARDS or 0 do
      game.agents[index]:explain(game.player)
    end
  end
  return (harness.now() - started) / LAP
end

local function bytes_after_laps(game, laps)
  for _ = 1, laps do
    play_lap(game)
  end
  race.collect_garbage()
  return core.bytes(game.world)
end

---@type bench.Suite
return {
  limits = function()
    local plain, recorded = new_game(), new_game()
    local recording = recorded.world:record { seconds = WINDOW, watch = recorded.player }
    local without, full = bytes_after_laps(plain, 1), bytes_after_laps(recorded, 6)
    local frame, explained, with_recording = math.huge, math.huge, math.huge
    for _ = 1, ROUNDS do
      frame = math.min(frame, play_lap(plain))
      explained = math.min(explained, play_lap(plain, true))
      race.collect_garbage()
      with_recording = math.min(with_recording, play_lap(recorded))
    end
    local later = bytes_after_laps(recorded, 90 - ROUNDS - 6)
    return {
      { ours = "microseconds of a frame", value = frame / 1e3 },
      { ours = "microseconds that an explain for each guard adds", value = (explained - frame) / 1e3 },
      { ours = "microseconds that recording adds", value = (with_recording - frame) / 1e3 },
      { ours = "recording, against the explains", value = (with_recording - frame) / (explained - frame), at_most = 3 },
      { ours = "kilobytes of the recording after 2 minutes", value = (full - without) / 1e3 },
      {
        ours = "its memory after 30 minutes, against that",
        value = (later - without) / (full - without),
        at_most = 1.1,
      },
      { ours = "kilobytes of its page", value = #recording:html() / 1e3 },
    }
  end,
}
