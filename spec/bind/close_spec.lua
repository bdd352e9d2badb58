local collector = require "spec.support.collector"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

local CLOSED = "the world is closed"

local function new_level(raycast)
  local world = perception.world { raycast = raycast }
  local level = { world = world, fog = world:fog { columns = 2, rows = 2, team = "red" } }
  level.guard = world:add_agent { name = "guard", team = "red", vision = { range = 20 }, hearing = {}, awareness = {} }
  level.thief = world:add_agent { position = { 3, 0 }, team = "blue", sight_points = { { 0, 0 }, { 0, 1 } } }
  level.tiles = world:add_tiles { cells = { "#.", ".#" }, position = { 5, 5 }, layer = "ground" }
  level.gone, level.rubble = world:add_agent {}, world:add_wall { points = { 0, 9, 9, 9 } }
  level.group = world:group { level.guard, level.thief }
  level.recording = world:record()
  level.gone:remove()
  level.rubble:remove()
  return level
end

-- The names that an object's annotations give it.
local function members_in(file, class)
  local methods, fields, is_inside = {}, {}, false
  for line in io.lines("lua/perception/types/" .. file .. ".lua") do
    local name = line:match "^%-%-%-@class perception%.(%w+)"
    is_inside = name == class or name == class .. "Fields" or (is_inside and not name)
    methods[#methods + 1] = line:match("^function " .. class .. ":([%w_]+)")
    fields[#fields + 1] = is_inside and line:match "^%-%-%-@field ([%w_]+)" or nil
  end
  assert(#methods > 0)
  return methods, fields
end

describe("a closed world", function()
  for key, class in pairs {
    world = "World",
    guard = "Agent",
    gone = "Agent",
    tiles = "Obstacle",
    rubble = "Obstacle",
    group = "Group",
    fog = "Fog",
    recording = "Recording",
  } do
    it("refuses every method and field of its " .. key, function()
      local level = new_level()
      local object, methods, fields = level[key], members_in(class:lower(), class)
      level.world:close()
      for _, name in ipairs(methods) do
        assert.equal(name == "close", (pcall(object[name], object)))
        assert.matches(CLOSED, select(2, pcall(object[name], object)) or CLOSED)
      end
      for _, name in ipairs(class ~= "World" and fields or { "ambient" }) do
        expect.error_with({ CLOSED }, function()
          return object[name]
        end)
      end
    end)
  end

  it("refuses to read or set an ambient that had been set", function()
    local world = perception.world { ambient = 0.5 }
    world:close()
    expect.error_with({ CLOSED }, function()
      return world.ambient
    end)
    expect.error_with({ CLOSED }, function()
      world.ambient = 1
    end)
    assert.equal("perception.world", getmetatable(world))
  end)

  it("refuses changes, a group's length, and its agents as points", function()
    local level = new_level()
    level.world:close()
    for _, key in ipairs { "guard", "gone", "tiles", "rubble" } do
      expect.error_with({ CLOSED }, function()
        level[key].name = "new"
      end)
    end
    expect.error_with({ CLOSED }, function()
      return #level.group
    end)
    expect.error_with({ CLOSED }, function()
      return perception.vec(level.guard)
    end)
  end)

  it("leaves views, tostring and unsubscribing working", function()
    local level = new_level()
    local view, unsubscribe = level.guard:view(), level.world:on("enter", print)
    local area = view:area()
    level.world:close()
    unsubscribe()
    assert.equal(area, view:area())
    assert.is_true(view:contains { 1, 0 } and #view:polygon() > 0 and #view:mesh().triangles > 0)
    assert.equal('agent "guard"', tostring(level.guard))
  end)

  it("lets go of all that it held, though the game keeps some of its handles", function()
    local kept
    local survivors = memory.survivors_of(function()
      local data, hits = {}, 0
      local function callback()
        hits = hits + 1
      end
      local level = new_level(callback)
      level.world:on("enter", callback)
      level.world:noise { position = { 0, 0 }, range = 1, data = data }
      level.world:close()
      kept = { level.gone, level.thief, level.group, level.fog }
      return { level.guard, level.tiles, data, callback }
    end)
    assert.same({ 0, 4 }, { survivors, #kept })
  end)

  it("cannot come about inside a handler, a rule or the game's raycast", function()
    local level, messages = nil, {}
    local function closer(place)
      return function()
        messages[place] = select(2, pcall(level.world.close, level.world))
      end
    end
    level = new_level(closer "raycast")
    level.guard.vision = { range = 20, rule = closer "rule" }
    level.world:on("enter", closer "handler")
    level.world:update(1)
    for _, place in ipairs { "raycast", "rule", "handler" } do
      assert.matches("cannot be closed from inside", messages[place])
    end
    assert.is_true(level.guard:sees(level.thief))
  end)

  it("may come about in a finalizer in the middle of any call", function()
    for _, code in ipairs {
      "return l.world:group { l.guard, l.thief }, l.group:pointer(), l.group:nearest_targets()",
      "return l.guard:memories(), l.guard:memory(l.thief), l.guard:visible_targets(), l.thief:seen_by()",
      "return l.guard:explain(l.thief), l.world:check(), l.world:agents(), l.world:obstacles()",
      "return l.guard:view(), l.guard:scan(), l.world:raycast({ 0, 5.5 }, { 1, 0 })",
      "return l.world:can_place { position = { 5.5, 5.5 }, radius = 1, method = 'probes' }, l.world:ground_at { 5, 5 }",
      "return l.world:placement_map { columns = 2, rows = 2, radius = 1, method = 'probes' }",
      "return l.world:add_agent { team = 'new', vision = { range = 1 } }, l.world:add_box { size = { 1, 1 } }",
      "return l.world:fog { columns = 1, rows = 1, team = 7 }, l.fog:update(), l.fog:bytes(), l.fog.team",
      "return l.world:on('enter', type), l.guard:on('hear', type), l.world:noise { source = l.thief, range = 9 }",
      "return l.tiles.cells, l.thief.sight_points, l.guard.data, l.world:update(1), l.thief:remove()",
      "return l.world:record { watch = { l.thief } }, l.recording:log(7), l.recording:html()",
    } do
      local call = assert((rawget(_G, "loadstring") or load)("local l = ... " .. code))
      local ambushes, refusals = 0, 0
      for chance = 1, 12 do
        local level = new_level()
        level.world:update(1)
        collector.ambush(chance, function()
          ambushes = ambushes + 1
          pcall(level.world.close, level.world)
        end)
        local ok, message = pcall(call, level)
        collector.relax(true)
        assert.matches(CLOSED, ok and CLOSED or message)
        refusals = refusals + (ok and 0 or 1)
      end
      assert(ambushes > 0 and refusals > 0, "a finalizer should have closed the world in the middle of: " .. code)
    end
    collector.restart()
  end)

  if _VERSION >= "Lua 5.4" then
    it("comes about at the end of a <close> variable's scope", function()
      local world = perception.world()
      assert(load "local world <close> = ...")(world)
      expect.error_with({ CLOSED }, function()
        world:agents()
      end)
    end)
  end
end)

describe("levels that are only dropped", function()
  local function most_alive(levels)
    local alive, most = setmetatable({}, { __mode = "k" }), 0
    for _ = 1, levels do
      local world, count = perception.world(), 0
      world:add_terrain { columns = 513, rows = 513, heights = math.min }
      alive[world] = true
      for _ in pairs(alive) do
        count = count + 1
      end
      most = math.max(most, count)
    end
    return most
  end

  it("do not pile up", function()
    memory.collect()
    local level_kilobytes = 2000
    local allowed = 8 + 3 * collectgarbage "count" / level_kilobytes -- Lua waits in proportion to its own heap
    assert.is_true(most_alive(math.ceil(2 * allowed)) <= allowed)
  end)

  it("stay while the game has stopped the collector", function()
    collectgarbage "stop"
    local most = most_alive(6)
    collectgarbage "restart"
    assert.equal(6, most)
  end)
end)
