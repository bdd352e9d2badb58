local collector = require "spec.support.collector"
local expect = require "spec.support.expect"
local perception = require "perception"

-- Tries the finalizer at each of the first places where the action may collect, and checks every result.
local function with_ambushes(finalizer, action, check)
  local ambushes = 0
  for chance = 1, 8 do
    local is_under_way = false
    collector.ambush(chance, function()
      ambushes = ambushes + (is_under_way and 1 or 0)
      finalizer()
    end)
    is_under_way = true
    local _, result = pcall(action)
    is_under_way = false
    collector.relax(true)
    check(result)
  end
  assert(ambushes > 0, "a finalizer should have run in the middle of the call")
end

describe("the game's code, run in the middle of a call,", function()
  after_each(collector.restart)

  for _, method in ipairs { "view", "scan" } do
    it("may remove the agent whose " .. method .. " is being asked for", function()
      local rays = 0
      local world = perception.world {
        raycast = function()
          rays = rays + 1
        end,
      }
      local guard = world:add_agent { name = "guard", vision = { range = 5 } }
      local options = setmetatable({}, {
        __index = function(_, key)
          return key == "into" and guard:remove() or nil
        end,
      })
      expect.error_with({ method, 'agent "guard" has been removed' }, function()
        guard[method](guard, options)
      end)
      assert.equal(0, rays)
    end)

    it("may let the world be collected during a " .. method, function()
      local world = collector.revive(function()
        return perception.world {
          raycast = function()
            collectgarbage()
          end,
        }
      end)
      expect.error_with({ method, "the world has been garbage-collected" }, function()
        world[method](world, { origin = { 0, 0 }, range = 5, fov = 1, rays = method == "scan" and 1 or nil })
      end)
    end)
  end

  it("may scan from a finalizer without changing the scan under way", function()
    local world = perception.world { raycast = function() end }
    world:add_wall { points = { 4, -9, 4, 9 } }
    local outer, inner = { origin = { 0, 0 }, range = 9, fov = 1, rays = 1 }, { origin = { 3, 0 }, range = 9, rays = 1 }
    local inner_distances
    with_ambushes(function()
      inner_distances = world:scan(inner)
    end, function()
      return world:scan(outer)
    end, function(distances)
      expect.numbers({ 4 }, distances, 1e-9)
    end)
    expect.numbers({ 1 }, inner_distances, 1e-9)
  end)

  it("may reload a vision while an error lists its zones", function()
    local version = 0
    local function read()
      version = version + 1
      return ('return { eyes = vision { range = 5, zones = { { name = "z" .. %d, range = 1 } } } }'):format(version)
    end
    local profiles, reload = perception.load_rules("rules", { read = read })
    local guard, options = perception.world():add_agent { vision = profiles.eyes }, { zone = "nowhere" }
    local function try_to_reload() -- LuaJIT lets no finalizer run a rule file
      pcall(reload)
    end
    with_ambushes(try_to_reload, function()
      guard:view(options)
    end, function(message)
      assert.matches("expected one of: main, z%d+%)", message)
    end)
    assert.is_true(version > 1)
  end)

  it("may call back without end, which is an error even where LuaJIT would let the C stack overflow", function()
    local world = perception.world()
    local guard = world:add_agent { awareness = {} }
    guard:alert(nil, { position = { 0, 0 } })
    for method, object in pairs { view = world, scan = world, can_place = world, memories = guard } do
      local endless = {}
      local function call()
        object[method](object, method == "memories" and { endless } or endless)
      end
      setmetatable(endless, { __index = call })
      expect.error_with({ "overflow" }, call)
    end
  end)
end)
