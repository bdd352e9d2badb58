-- The C++ loops over Embree as sides, and the contest between world:update and the plain one.
local crowd = require "bench.lib.crowd"
local embree = require "perception.bench.embree"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local native = require "perception.bench.crowd"

local native_crowd = {}

local PEER = "C++ over Embree's streams"
local MOVING, MOVING_PEER = "set_poses and update", PEER .. ", moving included"
local GROUP, BUFFER = "a group from a table, and update", "a group's buffer written from C, and update"

---@class bench.NativeLoop
---@field module table has `move`, `update` and `each_sighting`
---@field new fun(): userdata makes the crowd
---@field level userdata
---@field casting string
---@field counts_moving? boolean whether the time includes copying the poses in and taking their sines
---@field has_strengths? boolean whether the answers are strengths, and not just true

---A C++ game has its poses in an array of floats, so it doesn't pay for reading a Lua table.
---@param scene bench.Crowd
---@return userdata[] frames
function native_crowd.pack_poses(scene)
  local frames = {}
  for frame, poses in ipairs(scene.frames) do
    frames[frame] = harness.lines(poses)
  end
  return frames
end

---@param frames userdata[] from native_crowd.pack_poses
---@param loop bench.NativeLoop
---@return fun(): bench.Step, bench.Answers start
function native_crowd.start(frames, loop)
  return function()
    local peer = loop.new()
    local function step(frame)
      local moving = loop.module.move(peer, frames[frame])
      return loop.module.update(peer, loop.level, loop.casting) + (loop.counts_moving and moving or 0)
    end
    local function answers()
      local seen = {}
      loop.module.each_sighting(peer, function(observer, target, strength)
        seen[crowd.key(observer, target)] = loop.has_strengths and strength or true
      end)
      return seen
    end
    return step, answers
  end
end

local function by_group(world, agents)
  local group = world:group(agents)
  return function(poses)
    group:set_poses(poses)
  end
end

-- Like the peer, it copies the poses from an array that C holds.
local function by_buffer(scene, frames)
  local packed = {}
  for frame, poses in ipairs(scene.frames) do
    packed[poses] = frames[frame]
  end
  return function(world, agents)
    local group = world:group(agents)
    local buffer = group:pointer()
    return function(poses)
      harness.write(buffer, packed[poses])
      group:set_poses()
    end
  end
end

---@param scene bench.Crowd
---@param cell_sizes number[] the grids for the C++ loop to try; 0 is none
---@param aim number
---@param with_groups? boolean whether to time moving by a group too
---@return bench.Contest
function native_crowd.contest(scene, cell_sizes, aim, with_groups)
  local walls, frames = embree.level(geometry.pack(scene.level.walls)), native_crowd.pack_poses(scene)
  local sides = { crowd.side(scene, { name = "update" }), crowd.side(scene, { name = MOVING, timed_from = "poses" }) }
  for _, cell_size in ipairs(cell_sizes) do
    local function new()
      local sizes = scene.setup.sizes
      return native.new(sizes[1], sizes[2], scene.setup.mutual, crowd.RANGE, crowd.FOV, cell_size)
    end
    local form = cell_size > 0 and ("%d-unit cells"):format(cell_size) or "no grid"
    for _, name in ipairs { PEER, MOVING_PEER } do
      local loop =
        { module = native, new = new, level = walls, casting = "stream", counts_moving = name == MOVING_PEER }
      sides[#sides + 1] = { name = name, form = form, start = native_crowd.start(frames, loop) }
    end
  end
  -- The times without moving are printed too, but a game pays for both, so only those ratios count.
  local ratios = { { ours = MOVING, peer = MOVING_PEER, at_least = 1, aim = aim } }
  for _, way in ipairs(with_groups and { { GROUP, by_group }, { BUFFER, by_buffer(scene, frames) } } or {}) do
    sides[#sides + 1] = crowd.side(scene, { name = way[1], mover = way[2], timed_from = "poses" })
    ratios[#ratios + 1] = { ours = way[1], peer = MOVING_PEER, at_least = 1, aim = aim }
  end
  return crowd.contest(scene, { sides = sides, ratios = ratios })
end

return native_crowd
