-- A noise among 2,000 listeners: muffled along straight lines, and finding its way around walls and doors.
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local perception = require "perception"
local swinging_doors = require "bench.lib.swinging_doors"

local RANGE, NOISES_PER_FRAME, FRAMES = 1024, 20, 40
local STRAIGHT, AROUND = "straight lines", "around walls"
local DOORS, MUFFLED = "around walls and 200 swinging doors", "around and through walls of muffle 0.25"

-- Returns the world, its agents, and the function that swings its doors.
local function build(scene, hearing, has_doors)
  local world, agents, poses, ears = geometry.world(scene.level), {}, scene.frames[1], perception.hearing(hearing)
  for index = 1, #poses / 4 do
    agents[index] = world:add_agent { position = { poses[4 * index - 3], poses[4 * index - 2] }, hearing = ears }
  end
  local swing = has_doors and swinging_doors.new(scene.level, FRAMES):add_to(world)
  world:update(0)
  return world, agents, swing or function() end
end

local function source_of(agents, frame, number)
  return agents[(frame * 131 + number * 97) % #agents + 1]
end

local function side(scene, name, hearing, has_doors)
  local function start()
    local world, agents, swing = build(scene, hearing, has_doors)
    local noise, last_frame = { range = RANGE }, 1
    local function step(frame)
      last_frame = frame
      swing(frame)
      local began = harness.now()
      for number = 1, NOISES_PER_FRAME do
        noise.source = source_of(agents, frame, number)
        world:noise(noise)
      end
      world:update(crowd.FRAME_SECONDS)
      return harness.now() - began
    end
    -- In a second world, so that the timed one never has a handler.
    local function answers()
      local twin, listeners, swing_twin = build(scene, hearing, has_doors)
      local heard = {}
      swing_twin(last_frame)
      for index, listener in ipairs(listeners) do
        listener:on("hear", function(_, told)
          heard[crowd.key(index, told.data)] = told.path_length
        end)
      end
      for number = 1, NOISES_PER_FRAME do
        twin:noise { source = source_of(listeners, last_frame, number), range = RANGE, data = number }
      end
      twin:update(0)
      return heard
    end
    return step, answers
  end
  -- A search of its own for each listener.
  local function expected(frame)
    local _, agents, swing = build(scene, hearing, has_doors)
    local heard = {}
    swing(frame)
    for number = 1, NOISES_PER_FRAME do
      for index, listener in ipairs(agents) do
        local report = listener:explain_noise { source = source_of(agents, frame, number), range = RANGE }
        heard[crowd.key(index, number)] = report.heard and report.path_length or nil
      end
    end
    return heard
  end
  return { name = name, start = start, expected = expected, exact = true, tolerance = 1e-9 }
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, { title = "", sizes = crowd.TWO_TEAMS.sizes, mutual = true, frame_count = 1 })
  local around = { around = "default" }
  return {
    title = "a noise of range 1,024 among 2,000 listeners",
    work = "a noise among 2,000 listeners",
    unit = "us per noise",
    nanoseconds_per_unit = 1000 * NOISES_PER_FRAME,
    rounds = 3,
    steps = FRAMES,
    check_every = FRAMES,
    peerless = true,
    sides = {
      side(scene, STRAIGHT, { muffle = { default = 0.25 } }),
      side(scene, AROUND, around),
      side(scene, DOORS, around, true),
      side(scene, MUFFLED, { around = "default", muffle = { default = 0.25 } }),
    },
    ratios = {
      { ours = AROUND, peer = STRAIGHT },
      { ours = DOORS, peer = STRAIGHT },
      { ours = MUFFLED, peer = STRAIGHT },
    },
  }
end
