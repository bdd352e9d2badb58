local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local outline = require "spec.support.outline"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"
local space = require "spec.support.space"

local EYE, HEADING, RANGE = { 3, -2, 1.5 }, 25, 10

local function triple(list, index)
  return { list[3 * index - 2], list[3 * index - 1], list[3 * index] }
end

-- Returns the area. In both handednesses an engine takes (b - a) x (c - a) for a triangle's front.
local function check_fan(axes, mesh, eye)
  local count, up, area = #mesh.vertices / 3, space.to_world(axes, { 0, 0, 1 }), 0
  local normals = {}
  for i = 1, 3 * count do
    normals[i] = up[(i - 1) % 3 + 1]
  end
  expect.numbers(normals, mesh.normals, 0)
  expect.numbers(space.to_world(axes, eye), triple(mesh.vertices, 1), 0)
  for i = 1, #mesh.triangles / 3 do
    local indices = triple(mesh.triangles, i)
    local a, b, c =
      triple(mesh.vertices, indices[1]), triple(mesh.vertices, indices[2]), triple(mesh.vertices, indices[3])
    local facing = space.dot(space.cross(space.subtract(b, a), space.subtract(c, a)), up)
    assert(math.min(indices[1], indices[2], indices[3]) == 1, "each triangle should start from the eye")
    assert(facing > -1e-12, "each triangle should face up")
    area = area + facing / 2
  end
  return area
end

for _, axes in ipairs(space.AXES) do
  for _, method in ipairs { "exact", "rays" } do
    describe(("in %s, by the %s method,"):format(axes, method), function()
      local function view_of(fov, peripheral_range)
        local world = perception.world { axes = axes }
        local pillar = space.add(EYE, space.scale(space.toward(axes, HEADING, 15), 5))
        world:add_circle { position = space.to_world(axes, pillar), radius = 1 }
        return world:view {
          origin = space.to_world(axes, EYE),
          heading = HEADING,
          range = RANGE,
          fov = fov,
          peripheral_range = peripheral_range,
          method = method,
        }
      end

      it("a polygon is the eye, then ground coordinates from the left edge to the right", function()
        for _, fov in ipairs { 80, 300 } do
          local corners = outline.corners(view_of(fov):polygon())
          expect.numbers({ EYE[1], EYE[2], 0 }, corners[1], 0)
          for index, bearing in pairs { [2] = -fov / 2, [#corners] = fov / 2 } do
            local expected = space.add(corners[1], space.scale(space.toward(axes, HEADING, bearing), RANGE))
            expect.numbers(expected, corners[index], 1e-9)
          end
        end
      end)

      it("a polygon leaves out an eye that is no corner", function()
        assert.is_true(outline.distance(view_of(360):polygon(), EYE) > 3.9)
        assert.is_true(outline.distance(view_of(80, 2):polygon(), EYE) > 1.8)
      end)

      it("a mesh is a fan that faces up and covers the view, with UVs, in either space", function()
        for _, view in ipairs { view_of(80), view_of(360), view_of(200, 2) } do
          local mesh, local_mesh = view:mesh(), view:mesh { space = "local" }
          assert.near(view:area(), check_fan(axes, mesh, EYE), 1e-9)
          assert.near(view:area(), check_fan(axes, local_mesh, { 0, 0, 0 }), 1e-9)

          local uvs, turned = {}, {}
          for i = 1, #mesh.vertices / 3 do
            local offset = space.subtract(space.to_world(axes, triple(mesh.vertices, i)), EYE)
            assert(offset[3] == 0, "each vertex should be level with the eye")
            uvs[2 * i - 1] = 0.5 + space.dot(offset, space.toward(axes, HEADING, 90)) / (2 * RANGE)
            uvs[2 * i] = 0.5 + space.dot(offset, space.forward(axes, HEADING)) / (2 * RANGE)
            for _, coordinate in ipairs(space.to_world(axes, space.turn(axes, offset, -HEADING))) do
              turned[#turned + 1] = coordinate
            end
          end
          expect.numbers(turned, local_mesh.vertices, 1e-9)
          expect.numbers(uvs, mesh.uvs, 1e-12)
          expect.numbers(uvs, local_mesh.uvs, 1e-12)
          expect.numbers(mesh.vertices, view:mesh({ space = "world" }).vertices, 0)
        end
      end)
    end)
  end
end

describe("refilling", function()
  local world, guard
  before_each(function()
    world = sight_fixture.room()
    world:add_circle { position = { 4, 1 }, radius = 1 }
    world:add_tiles { position = { -6, -6 }, cells = { "#.#", ".#." } }
    guard = world:add_agent { vision = { range = 12, fov = 200, peripheral_range = 3 } }
  end)

  it("returns what it was given, with nothing left of longer contents", function()
    local view = guard:view()
    local polygon, mesh, distances = view:polygon(), view:mesh(), guard:scan()
    local vertices = mesh.vertices
    guard.vision = { range = 2, fov = 10 }
    assert.equal(view, guard:view { into = view })
    assert.equal(polygon, view:polygon(polygon))
    assert.equal(mesh, view:mesh { into = mesh })
    assert.equal(vertices, mesh.vertices)
    assert.equal(distances, guard:scan { rays = 3, into = distances })
    assert.same({ guard:view():polygon(), guard:view():mesh(), { -1, -1, -1 } }, { polygon, mesh, distances })
  end)

  it("does not happen on a mistake", function()
    local view, distances = guard:view(), { 7 }
    local polygon = view:polygon()
    assert.is_false(pcall(guard.view, guard, { into = view, method = "rays", resolution = 1e9 }))
    assert.is_false(pcall(guard.scan, guard, { into = distances, rays = 0 }))
    assert.same({ polygon, { 7 } }, { view:polygon(), distances })
  end)

  it("is all that changes a view: it outlasts other views, moves and its world", function()
    local view = guard:view()
    local polygon = view:polygon()
    world:obstacles()[2]:remove()
    guard.position = { 1, 1 }
    assert.are_not.same(polygon, guard:view():polygon())
    world, guard = nil, nil
    memory.collect()
    assert.same(polygon, view:polygon())
    assert.same({ true, false }, { view:contains { 2, 0.5 }, view:contains { 8, 2 } })
  end)

  for _, method in ipairs { "exact", "rays" } do
    it(("makes no garbage, by the %s method"):format(method), function()
      local view, polygon, point = guard:view(), {}, { 1, 1 }
      local of_agent, of_world =
        { method = method, into = view }, { origin = point, range = 9, method = method, into = view }
      local of_mesh, of_scan = { space = "local", into = view:mesh() }, { into = {} }
      local garbage = memory.garbage_of(function(round)
        guard.heading = round % 5 * 72
        world:view(of_world):polygon(polygon)
        guard:view(of_agent):mesh(of_mesh)
        guard:scan(of_scan)
        return view:area(), view:contains(point)
      end)
      assert.equal(0, garbage)
      assert.is_true(#polygon > 20 and #of_mesh.into.triangles > 20 and #of_scan.into == 256)
    end)
  end
end)

describe("an all-round view", function()
  it("keeps a corner that is a hair from straight behind the eye", function()
    for power = 30, 50 do
      for _, side in ipairs { -1, 1 } do
        local world = perception.world()
        world:add_wall { points = { -1, -side * 2 ^ -power, -1, side } }
        local view = world:view { origin = { 0, 0 }, range = 1000 }
        assert.is_false(view:contains { -2, side * 0.5 })
        assert.is_true(view:contains { -2, -side * 0.01 })
      end
    end
  end)
end)
