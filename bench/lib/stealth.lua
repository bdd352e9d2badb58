-- A stealth game's crowd with any choice of features: the module's side, the C++ peer's, and how they are compared.
local append = require "bench.lib.append"
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local native = require "perception.bench.stealth"
local native_crowd = require "bench.lib.native_crowd"
local new_random = require "bench.lib.random"
local perception = require "perception"

local stealth = {}

---@class bench.Features what a crowd has beyond plain agents among bare walls
---@field radius? number
---@field zones? boolean a side zone, peripheral and lose ranges, and a gain that falls with distance
---@field heights? boolean the walls have tops, and a quarter of the agents crouch
---@field cover? boolean low, turned crates and see-through bushes
---@field far_bush? boolean one bush, where nobody looks
---@field visibility? number
---@field bodies? boolean
---@field teams? integer how many, if not two
---@field reactions? boolean hearing, awareness, noises and handlers
---@field lights? boolean darkness, with lamps near the monsters and items; needs `reactions`

local WALL_HEIGHT, STANDING, CROUCHING, BODY_RADIUS = 128, 48, 24, 8
local CRATES, CRATE_SIZE = 100, { 48, 24, 32 }
local BUSHES, BUSH_RADIUS, BUSH_OPACITY, FAR_AWAY = 30, 24, 0.5, { -19000, -19000 }
-- How far cover is from a monster or an item, along each axis.
local COVER_REACH = 80
local FAR_GAIN, PERIPHERAL_RANGE, LOSE_RANGE = 0.4, 48, 560
local SIDE_ZONE = { name = "side", range = 256, fov = 160, gain = 0.4 }
local NOISES, NOISE_RANGE = 20, 400
local AMBIENT, LIGHTS, MOVING_LIGHTS, LIGHT_RANGE, LIGHT_HEIGHT = 0.1, 200, 50, 256, 96
local CELL_SIZES = { 128, 256, 512 }
-- Single rays, and casts that are marked as coherent, take 1.4 to 2.2 times as long as a stream on these lines.
local CASTINGS = { "stream", "packet of 8", "packet of 16" }
-- The share by which a strength in floats may stray.
local TOLERANCE = 1e-4

local function scatter_cover(level)
  local random, places, bushes, crates = new_random(), crowd.places(level), {}, {}
  local function near_a_place()
    local place = places[math.ceil(random(0, #places))]
    return { place[1] + random(-COVER_REACH, COVER_REACH), place[2] + random(-COVER_REACH, COVER_REACH) }
  end
  for index = 1, BUSHES do
    bushes[index] = near_a_place()
  end
  for index = 1, CRATES do
    crates[index] = { position = near_a_place(), heading = random(0, 360), size = CRATE_SIZE }
  end
  return bushes, crates
end

local function new_world(level, features)
  local world = perception.world { axes = "z-up" }
  for _, wall in ipairs(level.walls) do
    world:add_wall { points = wall, layer = "wall", height = features.heights and WALL_HEIGHT }
  end
  local bushes, crates = { features.far_bush and FAR_AWAY or nil }, {}
  if features.cover then
    bushes, crates = scatter_cover(level)
  end
  for _, position in ipairs(bushes) do
    world:add_circle { position = position, radius = BUSH_RADIUS, opacity = BUSH_OPACITY }
  end
  for _, crate in ipairs(crates) do
    world:add_box(crate)
  end
  return world
end

-- Every other agent of the first team crouches.
local function eye_height(scene, number)
  return number <= scene.setup.sizes[1] and number % 2 == 0 and CROUCHING or STANDING
end

local function vision_fields(features, rule)
  local fields = { range = crowd.RANGE, fov = crowd.FOV, rule = rule }
  if features.zones then
    fields.far_gain, fields.peripheral_range, fields.lose_range = FAR_GAIN, PERIPHERAL_RANGE, LOSE_RANGE
    fields.zones = { SIDE_ZONE }
  end
  return fields
end

-- Subscribes the handlers, and returns what makes a frame's noises.
local function add_reactions(world, agents)
  local events, noise = 0, { range = NOISE_RANGE }
  for _, event in ipairs { "enter", "leave", "hear", "state" } do
    world:on(event, function()
      events = events + 1
    end)
  end
  return function(frame)
    assert(frame == 1 or events > 0, "no handler has run")
    for index = 1, NOISES do
      noise.source = agents[(frame * 131 + index * 97) % #agents + 1]
      world:noise(noise)
    end
  end
end

-- Returns what moves some of the lights in each frame, by a walking step to and fro.
local function add_lights(world, level)
  local random, places, lights, poses = new_random(), crowd.places(level), {}, {}
  world.ambient = AMBIENT
  for index = 1, LIGHTS do
    local place = places[math.ceil(random(0, #places))]
    poses[index] = { place[1], place[2], LIGHT_HEIGHT }
    lights[index] = world:add_light { position = poses[index], range = LIGHT_RANGE }
  end
  return function(frame)
    for index = 1, MOVING_LIGHTS do
      poses[index][1] = poses[index][1] + (frame % 8 < 4 and 4 or -4)
      local light = lights[index]
      light.position = poses[index]
    end
  end
end

---@return bench.CrowdSide
local function crowd_side(scene, name, features, rule)
  local hearing = features.reactions and perception.hearing { muffle = { wall = 0.5 } } or nil
  local function add_lights_and_reactions(world, agents)
    local move_lights, make_noises = add_lights(world, scene.level), add_reactions(world, agents)
    return function(frame)
      move_lights(frame)
      make_noises(frame)
    end
  end
  return {
    name = name,
    timed_from = "poses",
    vision = vision_fields(features, rule),
    awareness = features.reactions and perception.awareness {} or nil,
    prepare = features.lights and add_lights_and_reactions or features.reactions and add_reactions or nil,
    new_world = function()
      return new_world(scene.level, features)
    end,
    customize = function(fields, number, world)
      fields.radius, fields.visibility, fields.hearing = features.radius, features.visibility, hearing
      fields.team = features.teams and number % features.teams or fields.team
      fields.eye_height = features.heights and eye_height(scene, number) or nil
      fields.body = features.bodies and world:add_circle { radius = BODY_RADIUS } or nil
    end,
  }
end

---The module's side. Its time is that of set_poses, any noises, and update with its handlers.
---@param scene bench.Crowd
---@param name string
---@param features bench.Features
---@param expected? fun(step: integer): table
---@return bench.Side
function stealth.side(scene, name, features, expected)
  local side = crowd_side(scene, name, features)
  side.expected = expected
  return crowd.side(scene, side)
end

---The strength of every sighting, as a Lua rule is told it in an untimed run.
---@param scene bench.Crowd
---@param features bench.Features
---@return fun(step: integer): table expected
function stealth.reference(scene, features)
  local frames, numbers = {}, {}
  local side = crowd_side(scene, "reference", features, function(observer, target, sighting)
    frames[#frames][crowd.key(numbers[observer], numbers[target])] = sighting.strength
  end)
  side.prepare = function(_, agents)
    for number, agent in ipairs(agents) do
      numbers[agent] = number
    end
  end
  local run_step = crowd.side(scene, side).start()
  return function(step)
    -- With a lose range, each frame depends on those before it.
    for frame = #frames + 1, step do
      frames[frame] = {}
      run_step(frame)
    end
    return frames[step]
  end
end

---Excuses a peer's answer only if the module gives the same one when the observer or the target is nudged.
---@param scene bench.Crowd
---@param features bench.Features
---@return fun(key: integer, step: integer, answer?: number): boolean is_borderline
function stealth.borderline_test(scene, features)
  local strength
  local side = crowd_side(scene, "replay", features, function(_, _, sighting)
    strength = sighting.strength
  end)
  local world = new_world(scene.level, features)

  -- Plays the pair alone up to `step`, with one of their eight pose numbers shifted.
  local function replay(key, step, shifted, shift)
    local numbers, agents = { crowd.pair(key) }, {}
    for index, number in ipairs(numbers) do
      local fields = { vision = index == 1 and side.vision or nil }
      side.customize(fields, number, world)
      agents[index] = world:add_agent(fields)
    end
    for frame = 1, step do
      local poses = {}
      for _, number in ipairs(numbers) do
        for part = 4 * number - 3, 4 * number do
          append(poses, scene.frames[frame][part])
        end
      end
      poses[shifted], strength = poses[shifted] + shift, 0
      world:set_poses(agents, poses)
      world:update(crowd.FRAME_SECONDS)
    end
    for _, agent in ipairs(agents) do
      agent:remove()
    end
    return strength
  end

  return function(key, step, answer)
    for _, shifted in ipairs { 1, 2, 5, 6 } do
      for sign = -1, 1, 2 do
        local nudged = replay(key, step, shifted, sign * geometry.GRAZE)
        if math.abs(nudged - (answer or 0)) <= TOLERANCE * nudged then
          return true
        end
      end
    end
    return false
  end
end

local function native_level(level, radius, as_quads)
  local walls, flat_crates, flat_bushes = {}, {}, {}
  local bushes, crates = scatter_cover(level)
  for _, wall in ipairs(level.walls) do
    append(walls, wall[1], wall[2], wall[3], wall[4], WALL_HEIGHT)
  end
  for _, crate in ipairs(crates) do
    append(
      flat_crates,
      crate.position[1],
      crate.position[2],
      crate.heading,
      crate.size[1],
      crate.size[2],
      crate.size[3]
    )
  end
  for _, bush in ipairs(bushes) do
    append(flat_bushes, bush[1], bush[2], BUSH_RADIUS, BUSH_OPACITY)
  end
  return native.level(walls, flat_crates, flat_bushes, radius, as_quads)
end

---Every form of the C++ loop. It always has zones, heights and cover, and its time includes moving the agents.
---@param scene bench.Crowd
---@param name string
---@param radius number
---@param expected fun(step: integer): table
---@return bench.Side[]
function stealth.peer_sides(scene, name, radius, expected)
  local frames, sizes, heights, zones, sides = native_crowd.pack_poses(scene), scene.setup.sizes, {}, {}, {}
  for number = 1, sizes[1] + sizes[2] do
    heights[number] = eye_height(scene, number)
  end
  append(zones, crowd.RANGE, LOSE_RANGE, crowd.FOV, 1, FAR_GAIN)
  append(zones, SIDE_ZONE.range, SIDE_ZONE.range, SIDE_ZONE.fov, SIDE_ZONE.gain, 1)
  append(zones, PERIPHERAL_RANGE, PERIPHERAL_RANGE, 360, 1, 1)

  for _, faces in ipairs { "quads", "triangles" } do
    local level = native_level(scene.level, radius, faces == "quads")
    for _, casting in ipairs(CASTINGS) do
      for _, cell_size in ipairs(CELL_SIZES) do
        local start = native_crowd.start(frames, {
          module = native,
          new = function()
            return native.new(sizes[1], heights, zones, cell_size)
          end,
          level = level,
          casting = casting,
          counts_moving = true,
          has_strengths = true,
        })
        local form = ("%s, %s, %d-unit cells"):format(casting, faces, cell_size)
        sides[#sides + 1] = { name = name, form = form, start = start, expected = expected, tolerance = TOLERANCE }
      end
    end
  end
  return sides
end

return stealth
