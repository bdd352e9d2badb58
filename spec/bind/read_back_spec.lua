local expect = require "spec.support.expect"
local perception = require "perception"

describe("reading back", function()
  it("gives a profile's defaults for what it was not told", function()
    local eyes, ears = perception.vision { range = 5 }, perception.hearing {}
    assert.same({ 360, 1, 5, false, 0 }, { eyes.fov, eyes.far_gain, eyes.lose_range, eyes.allies, eyes.interval })
    assert.same({ 1, {} }, { ears.sensitivity, ears.muffle })
  end)

  it("gives a profile's parent, and a copy of its tables", function()
    local ears = perception.hearing { muffle = { wall = 0.5 } }
    local keen = perception.hearing { extends = ears, sensitivity = 2 }
    keen.muffle.wall = 1
    assert.equal(ears, keen.extends)
    assert.same({ 2, { wall = 0.5 } }, { keen.sensitivity, keen.muffle })
  end)

  it("gives what tiles take as solid, and an obstacle's title", function()
    local tiles = perception.world():add_tiles { cells = { { 1, 2 } }, solid = { 2 }, name = "cave" }
    assert.same({ 2 }, tiles.solid)
    assert.equal('tiles "cave"', tostring(tiles))
  end)

  it("keeps an agent's name apart from its handlers, body and sight points, whichever is set first", function()
    local world = perception.world()
    local body = world:add_circle { radius = 1 }
    local early, late = world:add_agent { name = "early" }, world:add_agent { body = body }
    early:on("enter", print)
    early.sight_points = { { 0, 1 } }
    assert.same({ "early" }, { early.name, late.name })
    late.name, early.name = "late", nil
    assert.same({ nil, "late", 'agent "late"' }, { early.name, late.name, tostring(late) })
    assert.equal(body, late.body)
    expect.vector({ 0, 1 }, early.sight_points[1])
  end)
end)

describe("another library's vector", function()
  -- A userdata that raises an error for any field it lacks.
  local function foreign(fields)
    local value = io.tmpfile()
    value:close()
    debug.setmetatable(value, {
      __index = function(_, key)
        return fields[key] or error("no field " .. key)
      end,
    })
    return value
  end

  it("is a point, with or without a z", function()
    expect.vector({ 1, 2, 3 }, perception.vec(foreign { x = 1, y = 2, z = 3 }))
    expect.vector({ 1, 2, 0 }, perception.vec(foreign { x = 1, y = 2 }))
  end)

  it("is refused if it has no x", function()
    expect.error_with({ "vec", "must be a point" }, function()
      perception.vec(foreign { r = 1 })
    end)
  end)
end)
