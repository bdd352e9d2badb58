local RandomScene = require "spec.support.random_scene"
local outline = require "spec.support.outline"
local perception = require "perception"
local random_view = require "spec.support.random_view"
local space = require "spec.support.space"

describe("a ray fan", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  local function fan(fields)
    fields.method, fields.origin, fields.range = "rays", fields.origin or { 0, 0 }, 10
    return world:view(fields)
  end

  -- The bearings of the corners that lie between two distances from the origin.
  local function bearings_of(view, nearest, farthest)
    local bearings = {}
    for _, corner in ipairs(outline.corners(view:polygon())) do
      if space.length(corner) > nearest and space.length(corner) < farthest then
        bearings[#bearings + 1] = space.bearing("screen", 0, corner)
      end
    end
    return bearings
  end

  it("is a thin triangle when the fov is under one step", function()
    local view = fan { fov = 0.4 }
    assert.equal(6, #view:polygon())
    assert.near(50 * math.sin(math.rad(0.4)), view:area(), 1e-12)
  end)

  it("has no area when the fov is 0, and is empty inside a solid", function()
    assert.near(0, fan({ fov = 0 }):area(), 1e-8) -- limits forgive 1e-9 degrees
    world:add_circle { radius = 1 }
    assert.same({}, fan({ fov = 90 }):polygon())
    assert.same({}, fan({}):polygon())
  end)

  it("can have a corner at (0, 0)", function()
    world:add_box { position = { 1, 1 }, size = { 2, 2 } }
    assert.is_true(outline.has_corner(fan({ origin = { -5, 0 }, fov = 90 }):polygon(), { 0, 0 }, 1e-12))
  end)

  it("casts `resolution` rays a degree, from edge to edge", function()
    for _, resolution in ipairs { false, 0.1, 4 } do
      local bearings, step = bearings_of(fan { fov = 60, resolution = resolution or nil }, 9, 11), 1 / (resolution or 1)
      assert.equal(60 / step + 1, #bearings)
      for i, bearing in ipairs(bearings) do
        assert.near(-30 + (i - 1) * step, bearing, 1e-9)
      end
    end
  end)

  it("casts `peripheral_rays` shorter ones round the rest", function()
    local function count_behind(rays)
      local view, count = fan { fov = 90, peripheral_range = 3, peripheral_rays = rays }, 0
      for _, bearing in ipairs(bearings_of(view, 2.99, 3.01)) do
        count = count + (math.abs(bearing) > 45.001 and 1 or 0)
      end
      return count
    end
    -- Two of them may lie along the cone's edges.
    assert.near(9, count_behind(nil), 1)
    assert.near(99, count_behind(100), 1)
    local view = fan { fov = 90, peripheral_range = 3, peripheral_rays = 500 }
    assert.near((25 + 6.75) * math.pi, view:area(), 0.2)
  end)

  it("closes in on an edge from both sides, by half for each iteration", function()
    world:add_wall { points = { 5, -9, 5, 1 } }
    local edge = math.deg(math.atan(1 / 5))
    for _, iterations in ipairs { false, 0, 1, 10, 30, 64 } do
      local view, gap = fan { fov = 60, edge_iterations = iterations or nil }, 2 ^ -(iterations or 4)
      local hits, misses = bearings_of(view, 1, 9), bearings_of(view, 9, 11)
      assert.near(edge - gap / 2, hits[#hits], gap / 2 + 1e-9)
      assert.near(gap, misses[1] - hits[#hits], 1e-9)
    end
  end)

  it("bisects between two hits only when they differ by more than `edge_threshold`", function()
    world:add_wall { points = { 5, -9, 5, 1 } }
    world:add_wall { points = { 7, -9, 7, 9 } }
    local function last_near_hit(threshold)
      local hits = bearings_of(fan { fov = 60, edge_threshold = threshold }, 1, 6.5)
      return hits[#hits]
    end
    assert.near(11.25, last_near_hit(nil), 1e-9)
    assert.near(11.25, last_near_hit(1.5), 1e-9)
    assert.near(11, last_near_hit(3), 1e-9)
  end)

  it("bisects between the last ray and the first of a full turn", function()
    for _, side in ipairs { -1, 1 } do
      local wall = world:add_wall { points = { -5, 0.04 * side, -5, 3 * side } }
      assert.is_true(outline.has_corner(fan({ edge_iterations = 20 }):polygon(), { -5, 0.04 * side }, 1e-6))
      wall:remove()
    end
  end)

  for _, style in ipairs { "flat", "whole", "fractional", "large" } do
    it(("closes on the exact area in %s scenes as its resolution rises"):format(style), function()
      local resolutions, errors, total = { 0.1, 1, 10 }, { 0, 0, 0 }, 0
      for seed = 1, 4 do
        local scene = RandomScene.new(style, seed)
        for _ = 1, 4 do
          local fields = random_view.fields(scene)
          local unit = fields.range ^ 2
          fields.tolerance = fields.range * 1e-6
          local exact, miss = scene.paired.world:view(fields):area() / unit, nil
          fields.method, fields.tolerance = "rays", nil
          for i, resolution in ipairs(resolutions) do
            fields.resolution, fields.peripheral_rays = resolution, math.floor(360 * resolution)
            miss = math.abs(scene.paired.world:view(fields):area() / unit - exact)
            errors[i] = errors[i] + miss
          end
          scene:check(miss < 2e-3 * (1 + exact), "the finest fan should be close", fields)
          total = total + exact
        end
      end
      local closes = errors[2] < errors[1] / 3 and errors[3] < errors[2] / 3 and errors[3] < 1e-3 * total
      assert.is_true(closes, table.concat(errors, ", "))
    end)
  end
end)
