-- Legal but extreme input, on which a careless subdivision would never end.
local perception = require "perception"

describe("at the extremes", function()
  it("a view of next to no range is empty", function()
    assert.same({}, perception.world():view({ origin = { 0, 0 }, range = 5e-324 }):polygon())
  end)

  it("a short view beside a vast circle is whole", function()
    local world = perception.world()
    world:add_circle { position = { 1e12, 0 }, radius = 1e12 - 64 }
    local view = world:view { origin = { 0, 0 }, range = 1e-9 }
    assert.near(math.pi, view:area() / 1e-18, 0.01)
  end)

  it("a site on spheres that rise through other ground is judged", function()
    local world = perception.world()
    world:add_box { size = { 40, 40, 1 }, layer = "ground" }
    world:add_sphere { radius = 3, layer = "ground" }
    world:add_sphere { position = { 2, 1, 0 }, radius = 2.5, layer = "ground" }
    local ok, report = world:can_place { position = { 0, 0 }, radius = 8 }
    assert.is_true(ok)
    assert.near(2, report.step, 0.1)
  end)
end)
