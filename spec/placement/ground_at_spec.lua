local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local ground = require "spec.support.model.ground"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"
local space = require "spec.support.space"

describe("ground_at", function()
  it("gives the point, normal and slope, from above or below", function()
    local world, terrain = ground_fixtures.field(function(x)
      return 0.5 * x
    end)
    for _, z in ipairs { -1000, 0, 1000 } do
      local found = world:ground_at { 3, 4.5, z }
      expect.vector({ 3, 4.5, 1.5 }, found.point)
      expect.vector({ -1 / 5 ^ 0.5, 0, 2 / 5 ^ 0.5 }, found.normal, 1e-12)
      assert.near(26.565, found.slope, 1e-3)
      assert.equal(terrain, found.obstacle)
    end
  end)

  it("reaches the very edge of terrain, and no further", function()
    local world = ground_fixtures.field()
    expect.vector({ 20, 20, 0 }, world:ground_at({ 20, 20 }).point)
    expect.vector({ 0, 0, 0 }, world:ground_at({ 0, 0 }).point)
    assert.is_nil(world:ground_at { 20.001, 5 })
    assert.is_nil(perception.world():ground_at { 0, 0 })
  end)

  it("takes the highest enabled surface of the layers, and the oldest of equals", function()
    local world, terrain = ground_fixtures.field()
    world:add_mesh(ground_fixtures.square(2, { position = { 5, 5, 0 }, layer = "ground" }))
    local bridge = world:add_mesh(ground_fixtures.square(2, { position = { 5, 5, 3 }, layer = "bridge" }))
    assert.equal(terrain, world:ground_at({ 5, 5, 9 }).obstacle)
    assert.equal(bridge, world:ground_at({ 5, 5, 1 }, { "ground", "bridge" }).obstacle)
    assert.is_nil(world:ground_at({ 15, 5 }, "bridge"))
    bridge.enabled = false
    assert.is_nil(world:ground_at({ 5, 5 }, "bridge"))
  end)

  it("picks a storey with max_rise", function()
    local world = ground_fixtures.field()
    world:add_box { position = { 5, 5, 0.4 }, size = { 4, 4, 0.4 }, layer = "ground" }
    world:add_sphere { position = { 15, 15, 0 }, radius = 2, layer = "ground" }
    local ramp_and_roof = { 0, 0, 2, 10, 0, 7, 0, 20, 2, 0, 0, 9, 20, 0, 9, 0, 20, 9 }
    world:add_mesh { vertices = ramp_and_roof, triangles = { 1, 2, 3, 4, 5, 6 }, layer = "ground" }
    local function height(point, max_rise)
      return world:ground_at(point, nil, max_rise).point.z
    end
    assert.equal(9, height { 4, 4, 0 })
    assert.equal(9, height({ 4, 4, 9 }, 0))
    assert.equal(4, height({ 4, 4, 3 }, 1))
    assert.equal(0.8, height({ 5, 4, 3 }, 1)) -- here the ramp is above the limit
    assert.equal(0.8, height({ 4, 4, 0.7 }, 0.1)) -- a sum that rounds to below 0.8
    assert.equal(0, height({ 4, 4, 0 }, 0.7))
    assert.equal(0, height({ 4, 4, -50 }, 1))
    assert.equal(0, height({ 16.9, 15, 0 }, 1.9))
    assert.near(0.39 ^ 0.5, height({ 16.9, 15, 0 }, 2), 1e-9)
  end)

  for seed, axes in ipairs(space.AXES) do
    it("finds the tops of solids in " .. axes, function()
      for _, solid in ipairs {
        { kind = "box", size = { 8, 8, 4 } },
        { kind = "circle", radius = 4, height = 4 },
        { kind = "polygon", points = { 0, -2, 6, 0, 0, 2 }, height = 4 },
        { kind = "tiles", cells = { ".#." }, cell_size = 2, height = 4 },
        { kind = "sphere", radius = 5 },
      } do
        local paired = PairedWorld.new(axes)
        solid.position, solid.layer = { 0, -1, 1 }, "ground"
        paired:add(solid)
        local is_sphere = solid.kind == "sphere"
        local place = { 3, is_sphere and -1 or -0.5, 5 }
        local found = paired.world:ground_at(paired:point { place[1], place[2], -7 })
        expect.vector(paired:point(place), found.point, 1e-12)
        expect.vector(paired:point(is_sphere and { 0.6, 0, 0.8 } or { 0, 0, 1 }), found.normal, 1e-12)
        assert.is_nil(paired.world:ground_at(paired:point { 5.9, 0, 0 }))
      end
    end)

    it("agrees with brute force and with a ray, and its points are seen, in " .. axes, function()
      local random, paired, winners = Random.new(seed), PairedWorld.new(axes), {}
      local terrain, mesh = paired:add(ground_fixtures.hills(random)), paired:add(ground_fixtures.holed_mesh(random))
      paired:set(mesh, "position", { 6, 0, terrain.position[3] })
      local faces = ground.faces(axes, terrain, terrain.position, 99)
      for _, face in ipairs(ground.faces(axes, mesh, mesh.position, 99)) do
        faces[#faces + 1], face.owner = face, mesh
      end
      for _ = 1, 16 do
        local place = { random:real(-7, 10), random:real(-6, 6), 50 }
        local top, face = ground.highest(faces, place)
        local found = paired.world:ground_at(paired:point(place))
        assert.equal(top == nil, found == nil)
        if found then
          winners[found.obstacle] = true
          assert.equal((face.owner or terrain).handle, found.obstacle)
          expect.vector(paired:point { place[1], place[2], top }, found.point, 1e-9)
          expect.vector(paired:point(face.normal), found.normal, 1e-9)
          assert.near(face.slope, found.slope, 1e-9)
          expect.vector(
            paired:point(face.normal),
            paired.world:raycast(paired:point(place), paired:point { 0, 0, -1 }).normal,
            1e-9
          )
          assert.is_true(paired.world:line_of_sight(paired:point(place), found.point))
          assert.is_true(paired.world:line_of_sight(found.point, paired:point(space.add(place, { 0.1, 0.1, 999 }))))
        end
      end
      assert.is_true(winners[terrain.handle] and winners[mesh.handle])
    end)
  end
end)
