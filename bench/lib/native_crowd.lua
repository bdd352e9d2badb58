-- The contest between world:update and a C++ loop over Embree.
local crowd = require "bench.lib.crowd"
local embree = require "perception.bench.embree"
local geometry = require "bench.lib.geometry"
local native = require "perception.bench.crowd"

local native_crowd = {}

local PEER = "C++ over Embree's streams"

local function peer_side(scene, walls, cell_size)
  local function start()
    local sizes = scene.setup.sizes
    local peer = native.new(sizes[1], sizes[2], scene.setup.mutual, crowd.RANGE, crowd.FOV, cell_size)
    local function step(frame)
      native.set_poses(peer, scene.frames[frame])
      return native.update(peer, walls, "stream")
    end
    local function answers()
      local seen = {}
      native.each_sighting(peer, function(observer, target)
        seen[crowd.key(observer, target)] = true
      end)
      return seen
    end
    return step, answers
  end
  return { name = PEER, form = cell_size > 0 and ("%d-unit cells"):format(cell_size) or "no grid", start = start }
end

---@param scene bench.Crowd
---@param cell_sizes number[] the grids for the C++ loop to try; 0 is none
---@param aim number
---@return bench.Contest
function native_crowd.contest(scene, cell_sizes, aim)
  local walls = embree.level(geometry.pack(scene.level.walls))
  local sides = {
    crowd.side(scene, { name = "update" }),
    crowd.side(scene, { name = "set_poses and update", timed_from = "poses" }),
  }
  for _, cell_size in ipairs(cell_sizes) do
    sides[#sides + 1] = peer_side(scene, walls, cell_size)
  end
  return crowd.contest(scene, { sides = sides, ratios = { { ours = "update", peer = PEER, at_least = 1, aim = aim } } })
end

return native_crowd
