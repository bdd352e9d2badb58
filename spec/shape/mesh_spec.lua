local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"
local space = require "spec.support.space"

local RINGS, SLICES = 4, 7

-- A closed, lumpy ball round the origin. Its poles are rings of equal vertices, so it has triangles of no area.
local function ball(random, is_whole)
  local vertices, triangles = {}, {}
  for ring = 0, RINGS do
    for slice = 0, SLICES - 1 do
      local tilt, turn, radius = math.pi * ring / RINGS, 2 * math.pi * slice / SLICES, random:real(18, 22)
      local vertex =
        { radius * math.sin(tilt) * math.cos(turn), radius * math.sin(tilt) * math.sin(turn), 20 * math.cos(tilt) }
      for axis = 1, 3 do
        vertex[axis] = is_whole and math.floor(vertex[axis] + 0.5) or vertex[axis]
      end
      vertices[#vertices + 1] = ring % RINGS == 0 and { 0, 0, vertex[3] } or vertex
      local here, beside = #vertices, ring * SLICES + (slice + 1) % SLICES + 1
      for _, index in
        ipairs(ring < RINGS and { here, beside, here + SLICES, beside, beside + SLICES, here + SLICES } or {})
      do
        triangles[#triangles + 1] = index
      end
    end
  end
  return { kind = "mesh", vertices = vertices, triangles = triangles }
end

describe("a mesh", function()
  local world
  before_each(function()
    world = perception.world { axes = "z-up" }
  end)

  it("reads back its fields, and contains nothing", function()
    local fields = ground_fixtures.square(1, {})
    local mesh = world:add_mesh(fields)
    assert.same({ "mesh", "default" }, { mesh.kind, mesh.layer })
    assert.same(fields, { vertices = mesh.vertices, triangles = mesh.triangles })
    assert.is_false(mesh:contains { 0, 0, 0 })
  end)

  it("has two sides", function()
    world:add_mesh(ground_fixtures.square(1, {}))
    for _, side in ipairs { -1, 1 } do
      local hit = world:raycast({ 0.5, 0, 3 * side }, { 0, 0, -side })
      assert.equal(3, hit.distance)
      expect.vector({ 0, 0, side }, hit.normal)
    end
  end)

  it("blocks a line that grazes or slides, but not one that ends on it", function()
    world:add_mesh(ground_fixtures.square(1, {}))
    assert.is_false((world:line_of_sight({ 1, 1, -1 }, { 1, 1, 1 })))
    assert.is_false((world:line_of_sight({ -5, 0.5, 0 }, { 5, 0.5, 0 })))
    assert.is_false((world:line_of_sight({ 2, 0, 0 }, { 0, 2, 0 })))
    assert.is_true(world:line_of_sight({ 5, 0, 0 }, { 1, 0, 0 }))
    assert.is_true(world:line_of_sight({ 5, 0, 5 }, { 0, 0, 0 }))
  end)

  it("is not harmed by triangles of no area", function()
    local fields = ground_fixtures.square(1, { layer = "ground" })
    fields.triangles = { 1, 1, 1, 1, 3, 3, 1, 2, 3, 1, 3, 4, 2, 4, 2 }
    world:add_mesh(fields)
    expect.vector({ 0, 0, 1 }, world:raycast({ 0, 0, 1 }, { 0, 0, -1 }).normal)
    assert.equal(0, world:ground_at({ 0, 0 }).slope)
    assert.is_true((world:can_place { position = { 0, 0 }, size = { 1, 1, 1 }, max_slope = 0 }))
    world:add_mesh { vertices = { 5, 0, 0, 6, 0, 0, 7, 0, 0 }, triangles = { 1, 2, 3 } }
    assert.is_true(world:line_of_sight({ 6, 1, -1 }, { 6, 1, 1 }))
  end)

  it("weakens a sighting once where a line crosses a shared edge", function()
    world:add_mesh(ground_fixtures.square(1, { opacity = 0.5 }))
    local strength
    local function rule(_, _, sighting)
      strength = sighting.strength
    end
    world:add_agent { position = { 0, 0, 2 }, vision = { range = 9, rule = rule } }
    world:add_agent { position = { 0, 0, -2 } }
    world:update(1)
    assert.equal(0.5, strength)
  end)

  it("follows the agent whose body it is, and does not hide it", function()
    local body = world:add_mesh(ground_fixtures.square(1, {}))
    local guard = world:add_agent { position = { 5, 0, 5 }, vision = { range = 9 } }
    local thief = world:add_agent { position = { 5, 0, 1 }, sight_points = { { 0, 0, -1 } }, body = body }
    assert.is_true(guard:can_see(thief))
    assert.is_false(guard:can_see { 5, 0, 0 })
  end)

  for seed, axes in ipairs(space.AXES) do
    for title, pose in pairs {
      ["whole, and turned by a right angle"] = { is_whole = true, position = { 60000, -7, 3 }, heading = 90 },
      ["left where it was made"] = { position = { 0, 0, 0 }, heading = 0 },
      ["moved and turned"] = { position = { 1234.56, -0.1, 77.7 }, heading = 33.3 },
    } do
      it(("lets no ray out through a vertex or edge when closed, %s, in %s"):format(title, axes), function()
        local random, paired = Random.new(seed), PairedWorld.new(axes)
        local mesh = paired:add(ball(random, pose.is_whole))
        paired:set(mesh, "position", pose.position)
        paired:set(mesh, "heading", pose.heading)
        local function point(place)
          return perception.vec(paired:point(space.add(pose.position, space.turn(axes, place, pose.heading))))
        end
        for i, index in ipairs(mesh.triangles) do
          local eye = point { random:whole(-3, 3), random:whole(-3, 3), random:whole(-3, 3) }
          local vertex, other =
            point(mesh.vertices[index]), point(mesh.vertices[mesh.triangles[i % 3 == 0 and i - 2 or i + 1]])
          for _, share in ipairs { 0, 0.5, random:real(0, 1) } do
            local aim = vertex:lerp(other, share) - eye
            local hit = paired.world:raycast(eye, aim)
            local is_held = hit and not paired.world:line_of_sight(eye, eye + aim * 4)
            if not (is_held and paired.world:line_of_sight(eye, hit.point)) then
              error(("corner %d, share %.17g: %s"):format(i, share, is_held and "the hit is unseen" or "escaped"))
            end
          end
        end
      end)
    end
  end
end)
