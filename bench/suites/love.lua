-- Two armies in a LÖVE game, from new poses to who sees whom. bench/love runs this suite inside LÖVE.
local crowd = require "bench.lib.crowd"
local harness = require "perception.bench.harness"
local love_loop = require "bench.lib.love_loop"
local wall_orders = require "bench.lib.wall_orders"

local FRAMES = 20
local CELL_SIZES = { 256, 512 }
local OURS, PEER = "set_poses and update", "Lua over World:rayCast"
-- Many games have no grid, and test every pair.
local NAIVE_PEER, ONE_CELL = "gridless Lua over World:rayCast", 1e9

local function peer_start(scene, physics, cell_size)
  return function()
    local update, answers = love_loop.new(physics, scene.setup.sizes, cell_size)
    return function(frame)
      local start = harness.now()
      update(scene.frames[frame])
      return harness.now() - start
    end,
      answers
  end
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  assert(require("jit").status(), "the peer needs LuaJIT's compiler, which is off")
  local scene = crowd.new(level, crowd.TWO_TEAMS)
  local sides = { crowd.side(scene, { name = OURS, timed_from = "poses" }) }
  for _, order in ipairs(wall_orders(level.walls)) do
    local physics = love_loop.level(order.walls)
    for _, cell_size in ipairs(CELL_SIZES) do
      local form = ("%s, %d-unit cells"):format(order.name, cell_size)
      sides[#sides + 1] = { name = PEER, form = form, start = peer_start(scene, physics, cell_size) }
    end
    sides[#sides + 1] = { name = NAIVE_PEER, form = order.name, start = peer_start(scene, physics, ONE_CELL) }
  end
  return crowd.contest(scene, {
    work = "2,000 agents in two teams, in LÖVE",
    rounds = 4,
    steps = FRAMES,
    sides = sides,
    ratios = { { ours = OURS, peer = PEER, at_least = 15, aim = 35 }, { ours = OURS, peer = NAIVE_PEER } },
  })
end
