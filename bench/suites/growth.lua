-- The worst frame of a world that outgrows its grid several times and shrinks again, while two armies look.
-- Copies of the level spread round it in rings, clear of every line of sight, so the answers stay the same.
local crowd = require "bench.lib.crowd"

local RINGS, FRAMES_EACH_WAY, GAP = 2, 200, 256
local MOST_OVER_MEDIAN = 5
local STILL, UPDATE, WHOLE = "the level alone", "update", "adding or removing, and update"

local function pitch_of(walls, axis)
  local low, high = math.huge, -math.huge
  for _, wall in ipairs(walls) do
    low, high = math.min(low, wall[axis], wall[axis + 2]), math.max(high, wall[axis], wall[axis + 2])
  end
  return high - low + GAP
end

-- The fields of every wall to add, in order.
local function copies_of(walls)
  local width, height, additions = pitch_of(walls, 1), pitch_of(walls, 2), {}
  local function add_copy(column, row)
    local position = { column * width, row * height }
    for _, wall in ipairs(walls) do
      additions[#additions + 1] = { points = wall, position = position }
    end
  end
  for ring = 1, RINGS do
    for along = -ring, ring - 1 do
      add_copy(along, -ring)
      add_copy(ring, along)
      add_copy(-along, ring)
      add_copy(-ring, -along)
    end
  end
  return additions
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene, additions = crowd.new(level, crowd.TWO_TEAMS), copies_of(level.walls)
  local function prepare(world)
    local added = {}
    return function(frame)
      local wanted = math.floor(#additions * (1 - math.abs(frame / FRAMES_EACH_WAY - 1)))
      for index = #added + 1, wanted do
        added[index] = world:add_wall(additions[index])
      end
      for _ = wanted + 1, #added do
        table.remove(added):remove()
      end
    end
  end
  return crowd.contest(scene, {
    work = ("2,000 agents, the level growing %d times over and back"):format((2 * RINGS + 1) ^ 2),
    rounds = 3,
    steps = 2 * FRAMES_EACH_WAY,
    check_every = 25,
    peerless = true,
    sides = {
      crowd.side(scene, { name = STILL }),
      crowd.side(scene, { name = UPDATE, prepare = prepare }),
      crowd.side(scene, { name = WHOLE, prepare = prepare, timed_from = "changes" }),
    },
    ratios = { { ours = UPDATE, peer = STILL } },
    -- Indexes are rebuilt in update. Adding also pays for Lua's collector, which sweeps the game's whole heap.
    spikes = { { side = UPDATE, at_most = MOST_OVER_MEDIAN }, { side = WHOLE } },
  })
end
