-- Two armies packed into the busiest part of a level, with and without max_targets.
local crowd = require "bench.lib.crowd"

local MAX_TARGETS, REACH, FRAMES = 8, 512, 12
local ALL, LIMITED = "update with no limit", ("update with max_targets = %d"):format(MAX_TARGETS)

-- The most monsters and items that are within REACH of one of them.
local function busiest_places(level)
  local places, busiest = crowd.places(level), {}
  for _, centre in ipairs(places) do
    local near = {}
    for _, place in ipairs(places) do
      near[#near + 1] = (place[1] - centre[1]) ^ 2 + (place[2] - centre[2]) ^ 2 <= REACH ^ 2 and place or nil
    end
    busiest = #near > #busiest and near or busiest
  end
  return busiest
end

local function nearest_of(scene, frame, seen)
  local lists, distances, kept = {}, {}, {}
  for key in pairs(seen) do
    local observer = crowd.pair(key)
    lists[observer], distances[key] = lists[observer] or {}, crowd.distance(scene, frame, key)
    table.insert(lists[observer], key)
  end
  for _, keys in pairs(lists) do
    table.sort(keys, function(a, b)
      return distances[a] < distances[b]
    end)
    for rank = 1, math.min(#keys, MAX_TARGETS) do
      kept[keys[rank]] = true
    end
  end
  return kept
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local scene = crowd.new(level, {
    title = ("2,000 agents within %d units"):format(REACH),
    sizes = crowd.TWO_TEAMS.sizes,
    mutual = true,
    frame_count = FRAMES,
    places = busiest_places(level),
  })
  local unlimited = crowd.reference(scene)
  local function expected(frame)
    return nearest_of(scene, frame, unlimited(frame))
  end
  return crowd.contest(scene, {
    work = "2,000 agents in a dense crowd",
    rounds = 3,
    check_every = FRAMES,
    peerless = true,
    sides = {
      crowd.side(scene, { name = ALL }),
      crowd.side(scene, { name = LIMITED, vision = { max_targets = MAX_TARGETS }, expected = expected }),
    },
    ratios = { { ours = LIMITED, peer = ALL } },
  })
end
