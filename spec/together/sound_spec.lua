-- Sound that goes around corners, in levels that change.
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"

local NOISE = { position = { 0.5, 0.5 }, range = 30 }

describe("sound around a wall of tiles", function()
  local world, tiles, guard, heard

  before_each(function()
    world, heard = perception.world(), nil
    tiles = world:add_tiles { cells = { ".#.", ".#.", ".#.", "..." }, position = { 0, 0 } }
    world:add_wall { points = { 0, 0, 3, 0, 3, 4, 0, 4 }, closed = true }
    guard = world:add_agent { position = { 2.5, 0.5 }, hearing = { around = "default" }, awareness = {} }
    guard:on("hear", function(_, noise)
      heard = noise
    end)
  end)

  local function listen()
    heard = nil
    world:update(0)
    return heard
  end

  local function path_length()
    world:noise(NOISE)
    return listen() and heard.path_length
  end

  -- Through a gap whose near side is at this y.
  local function length_by(y)
    return 1 + 2 * math.sqrt(0.25 + (y - 0.5) ^ 2)
  end

  it("takes each gap that is dug, and stops when the last is filled", function()
    assert.near(length_by(3), path_length(), 1e-6)
    tiles:set(2, 2, false)
    assert.near(length_by(1), path_length(), 1e-6)
    expect.vector({ 2, 1 }, heard.heard_from, 1e-6)
    tiles:set(2, 2, true)
    tiles:set(2, 4, true)
    assert.is_nil(path_length())
    assert.equal(tiles, guard:explain_noise(NOISE).obstacle)
  end)

  it("does not slip between tiles that come to meet at a corner", function()
    tiles:set(3, 4, true)
    assert.is_nil(path_length())
  end)

  it("meets the tiles as they are at the update, whether the noise was made, restored or loaded", function()
    world:noise(NOISE)
    local snapshot, saved = world:snapshot(), world:save_knowledge()
    tiles:set(2, 2, false)
    assert.near(length_by(1), listen().path_length, 1e-6)
    world:restore(snapshot)
    assert.near(length_by(3), listen().path_length, 1e-6)
    tiles:set(2, 3, false)
    assert(world:load_knowledge(saved))
    assert.near(length_by(2), listen().path_length, 1e-6)
  end)

  it("follows a tile that a handler fills, from the next update on", function()
    guard:on("hear", function()
      tiles:set(2, 4, true)
    end)
    assert.near(length_by(3), path_length(), 1e-6)
    assert.is_nil(path_length())
  end)

  it("is shut in by another agent's body, and by what the listener ignores", function()
    local plug = world:add_box { size = { 1, 1 } }
    local porter = world:add_agent { position = { 1.5, 3.5 }, body = plug }
    guard.ignore = plug
    assert.is_nil(path_length())
    world:group({ porter }):set_poses { 9, 9, 0, 0 }
    assert.near(length_by(3), path_length(), 1e-6)
  end)
end)

describe("sound among tiles and a door that keep changing, and are often rolled back,", function()
  local SIDE = 14

  local function build(cells, door_position, hearing)
    local world = perception.world()
    local tiles = world:add_tiles { cells = cells }
    local door = world:add_box { size = { 2, 0.3 }, position = door_position, layer = "door" }
    for index = 1, 6 do
      world:add_agent { position = { index * 2 + 0.4, index * 5 % SIDE + 0.3 }, hearing = hearing }
    end
    return world, tiles, door
  end

  local function paths_of(world, position)
    local paths = {}
    local unsubscribe = world:on("hear", function(_, noise)
      paths[#paths + 1] = { noise.path_length, noise.strength, noise.heard_from:unpack() }
    end)
    world:noise { position = position, range = 25 }
    world:update(0)
    unsubscribe()
    return paths
  end

  it("takes the paths that it takes in a new world", function()
    local bent = 0
    for seed = 1, 6 do
      local random, cells, snapshots = Random.new(seed), {}, {}
      local muffle = { door = 0.5, default = random:pick { 0, 0.3 } }
      local hearing = perception.hearing { around = { "default", "door" }, muffle = muffle, far_gain = 0.2 }
      for row = 1, SIDE do
        cells[row] = (row % 3 == 0 and "##.####" or "......."):rep(2)
      end
      local world, tiles, door = build(cells, { 3, 3 }, hearing)
      for step = 1, 40 do
        local slot, position = random:whole(1, 4), { random:real(0, SIDE), random:real(0, SIDE) }
        if snapshots[slot] and random:chance(0.3) then
          world:restore(snapshots[slot])
        elseif step % 4 == 0 then
          snapshots[slot], door.position = world:snapshot(), { random:real(0, SIDE), random:whole(1, 4) * 3 - 0.5 }
        else
          tiles:set(random:whole(1, SIDE), random:whole(1, SIDE), random:chance(0.5))
        end
        local paths = paths_of(world, position)
        assert.same(paths_of(build(tiles.cells, door.position, hearing), position), paths)
        bent = bent + (paths[1] and paths[1][3] ~= position[1] and 1 or 0)
      end
    end
    assert.is_true(bent > 50)
  end)
end)
