-- Whether the cost of a tile map follows the work: open rooms, a forest beside the same boxes, and rows of teeth.
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local perception = require "perception"

local ROUNDS = 9
local SMALL_ROOM, LARGE_ROOM = 100, 1000
local FOREST_SIDE, TREE_SHARE, SIGHT, AGENTS, QUERIES = 300, 0.08, 30, 2000, 500
local FEW_TEETH, MANY_TEETH = 2000, 20000
-- Ten times the edges may take this much longer. Quadratic work would give 100.
local MOST_GROWTH, MOST_GROWTH_WITH_LOG = 15, 25
local MOST_FOR_LONGER_LINES, MOST_BESIDE_BOXES = 4, 1.5

---Runs two functions in turn, and compares their best times.
---@param name string
---@param at_most number the limit of the second's time over the first's
---@param first fun(): number? returns an answer, if it has to equal the other's
---@param second fun(): number?
---@return table row
local function compare(name, at_most, first, second)
  local best, answers = { math.huge, math.huge }, {}
  for _ = 1, ROUNDS do
    for side, run in ipairs { first, second } do
      local start = harness.now()
      answers[side] = run()
      best[side] = math.min(best[side], harness.now() - start)
    end
  end
  assert(answers[1] == answers[2], name .. ": the answers differ")
  local title = ("%s: %.3f and %.3f ms"):format(name, best[1] / 1e6, best[2] / 1e6)
  return { ours = title, value = best[2] / best[1], at_most = at_most }
end

---@param side integer
---@return table<string, function> queries
local function room(side)
  local world, rows = perception.world(), {}
  for row = 1, side do
    rows[row] = (row == 1 or row == side) and ("#"):rep(side) or "#" .. ("."):rep(side - 2) .. "#"
  end
  world:add_tiles { cells = rows }
  local origin = { side / 2 + 0.3, side / 2 + 0.1 }
  return {
    view = function()
      world:view { origin = origin, range = side }
    end,
    scan = function()
      world:scan { origin = origin, range = side, rays = 360 }
    end,
    rays = function()
      for heading = 1, 360 do
        world:raycast(origin, perception.direction(heading), side)
      end
    end,
  }
end

---@param as_tiles boolean
---@return table<string, fun(): number> queries
local function forest(as_tiles)
  local world, random, rows, spots = perception.world(), new_random(), {}, {}
  for row = 1, FOREST_SIDE do
    rows[row] = {}
    for column = 1, FOREST_SIDE do
      rows[row][column] = random(0, 1) < TREE_SHARE
      if rows[row][column] and not as_tiles then
        world:add_box { position = { column - 0.5, row - 0.5 }, size = { 1, 1 } }
      end
    end
  end
  if as_tiles then
    world:add_tiles { cells = rows }
  end
  local eyes = perception.vision { range = SIGHT, fov = 90 }
  while #spots < AGENTS do
    local x, y = random(0, FOREST_SIDE), random(0, FOREST_SIDE)
    if not rows[math.floor(y) + 1][math.floor(x) + 1] then
      spots[#spots + 1] = { x, y, to = { x + random(-SIGHT, SIGHT), y + random(-SIGHT, SIGHT) } }
      world:add_agent { position = { x, y }, heading = random(0, 360), vision = eyes }
    end
  end
  local function views(fov)
    return function()
      local area = 0
      for index = 1, QUERIES do
        local spot = spots[index]
        area = area + world:view({ origin = { spot[1], spot[2] }, heading = index, fov = fov, range = SIGHT }):area()
      end
      return math.floor(area)
    end
  end
  local from = {}
  return {
    update = function()
      world:update(1 / 60)
    end,
    lines = function()
      local clear = 0
      for _, spot in ipairs(spots) do
        from[1], from[2] = spot[1], spot[2]
        clear = clear + (world:line_of_sight(from, spot.to) and 1 or 0)
      end
      return clear
    end,
    views = views(360),
    cones = views(90),
  }
end

---A view along a row of teeth, each of which hides most of the next.
---@param kind "tiles"|"boxes"|"a wall"
---@param count integer
---@return function
local function teeth(kind, count)
  local world, points = perception.world(), {}
  if kind == "tiles" then
    world:add_tiles { cells = { ("##"):rep(count), ("#."):rep(count) } }
  end
  for x = 2 * count - 2, 0, -2 do
    if kind == "boxes" then
      world:add_box { position = { x + 0.5, 1.5 }, size = { 1, 1 } }
    end
    for _, number in ipairs { x + 1, 1, x + 1, 2, x, 2, x, 1 } do
      points[#points + 1] = number
    end
  end
  if kind == "a wall" then
    world:add_wall { points = points }
  end
  return function()
    world:view { origin = { 0.5, 3.5 }, range = 4 * count }
  end
end

---@type bench.Suite
return {
  limits = function()
    local rows, small, large = {}, room(SMALL_ROOM), room(LARGE_ROOM)
    for _, query in ipairs { "view", "scan", "rays" } do
      local name = ("%s in a room of %d, then %d a side"):format(query, SMALL_ROOM, LARGE_ROOM)
      local at_most = query == "rays" and MOST_FOR_LONGER_LINES or MOST_GROWTH
      rows[#rows + 1] = compare(name, at_most, small[query], large[query])
    end
    local boxes, tiles = forest(false), forest(true)
    for _, query in ipairs { "update", "lines", "views", "cones" } do
      local name = query .. " in a forest of boxes, then of tiles"
      rows[#rows + 1] = compare(name, MOST_BESIDE_BOXES, boxes[query], tiles[query])
    end
    for _, kind in ipairs { "tiles", "boxes", "a wall" } do
      local name = ("view along %d, then %d teeth of %s"):format(FEW_TEETH, MANY_TEETH, kind)
      rows[#rows + 1] = compare(name, MOST_GROWTH_WITH_LOG, teeth(kind, FEW_TEETH), teeth(kind, MANY_TEETH))
    end
    return rows
  end,
}
