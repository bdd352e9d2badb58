-- What rollback costs the strategy game, as shares of its tick, and whether obstacles that stand still add to that.
local core = require "perception.bench.core"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local race = require "bench.lib.race"
local strategy = require "bench.lib.strategy"

local KEPT, ROLLBACKS = 6, 12 -- snapshots in the ring, which is also how many ticks a rollback replays
local MORE_OBSTACLES = 4500 -- to make ten times the level's own
local CALLS = { "snapshot", "restore", "checksum" }

local function median(times)
  table.sort(times)
  return times[math.ceil(#times / 2)]
end

-- Small stones, so that the ticks stay much the same.
local function add_still_obstacles(world)
  local random, size = new_random(), strategy.CELLS * strategy.CELL
  for _ = 1, MORE_OBSTACLES do
    local x, y = random(0, size), random(0, size)
    world:add_box { position = { x, y, world:height_at(x, y) }, size = { 5, 5, 5 } }
  end
end

-- Each tick also turns a building and digs into the terrain, so that there are edits to undo.
local function new_player(has_more_obstacles)
  local game = strategy.new(strategy.FRONT, { ticks = KEPT + ROLLBACKS, fog_method = "approximate" })
  local world, ring, checksums = game.world, {}, {}
  local obstacles = world:obstacles()
  local terrain, building = obstacles[1], obstacles[#obstacles]
  if has_more_obstacles then
    add_still_obstacles(world)
  end
  local times = { tick = {}, update = {}, first_update = {}, snapshot = {}, restore = {}, checksum = {} }

  local function timed(name, action, ...)
    local started = harness.now()
    local result = action(...)
    table.insert(times[name], harness.now() - started)
    return result
  end

  local function begin_tick(tick)
    ring[tick % KEPT] = timed("snapshot", world.snapshot, world, ring[tick % KEPT])
    local checksum = timed("checksum", world.checksum, world)
    assert(checksum == (checksums[tick] or checksum), "a replayed tick has another checksum")
    checksums[tick], building.heading = checksum, tick
    terrain:set(tick, 100, terrain:get(tick, 100) - 1)
  end

  local function play_whole_ticks()
    for tick = 1, KEPT do
      begin_tick(tick)
      timed("tick", strategy.play, game, tick)
    end
  end

  local function roll_back(now)
    timed("restore", world.restore, world, ring[(now + 1) % KEPT])
    for tick = now + 1 - KEPT, now + 1 do
      begin_tick(tick)
      game.army:set_poses(game.frames[tick])
      timed(tick == now + 1 - KEPT and "first_update" or "update", world.update, world, 1 / 30)
    end
  end

  play_whole_ticks()
  return { world = world, times = times, roll_back = roll_back }
end

local function bytes_held(world)
  race.collect_garbage()
  return 1024 * collectgarbage("count") + core.bytes(world)
end

local function snapshot_bytes(world)
  local before = bytes_held(world)
  local snapshot = world:snapshot()
  return bytes_held(world) - before, snapshot
end

---@type bench.Suite
return {
  limits = function()
    local usual, large = new_player(false), new_player(true)
    for now = KEPT, KEPT + ROLLBACKS - 1 do
      usual.roll_back(now)
      large.roll_back(now)
    end
    local times, rows = usual.times, {}
    local tick = 0 -- the mean of the last three, as only two ticks in three have fog
    for index = KEPT - 2, KEPT do
      tick = tick + times.tick[index] / 3
    end
    local function add(ours, value, at_most)
      rows[#rows + 1] = { ours = ours, value = value, at_most = at_most }
    end
    add("microseconds of a tick", tick / 1e3)
    add("microseconds of its update", median(times.update) / 1e3)
    for _, call in ipairs(CALLS) do
      local time = median(times[call])
      add(("microseconds of a %s"):format(call), time / 1e3)
      add(("a %s, as a share of a tick"):format(call), time / tick, 0.25)
      add(
        ("a %s with ten times the still obstacles, against the usual"):format(call),
        median(large.times[call]) / time,
        1.5
      )
    end
    add("the first update after a restore, against the usual", median(times.first_update) / median(times.update), 2)
    add("kilobytes of a snapshot", snapshot_bytes(usual.world) / 1e3)
    add("kilobytes of a snapshot with ten times the still obstacles", snapshot_bytes(large.world) / 1e3)
    return rows
  end,
}
