local DecimalCopy = require "spec.support.decimal_copy"
local blocks = require "spec.support.blocks"
local outline = require "spec.support.outline"
local perception = require "perception"
local space = require "spec.support.space"

local FRAMES = {
  { unit = 1.2, shift = { 0, 0, 0 }, turn = 0 },
  { unit = 0.1, shift = { 1e6 + 1, -3e5, 7 }, turn = 0 },
  { unit = 1e-5, shift = { 3, 3, 3 }, turn = 0 },
  { unit = 0.3, shift = { 20, 10, 1 }, turn = 17 },
}

-- Calls `check(frame, axes)` for every frame, and every axes in turn.
local function in_every_frame(check)
  for _, frame in ipairs(FRAMES) do
    for _, axes in ipairs(space.AXES) do
      check(frame, axes)
    end
  end
end

local function expect_closed(frame, axes, obstacles, a, b)
  local copy = DecimalCopy.new({ axes = axes, obstacles = obstacles }, frame)
  local label = ("%s and %s at unit %g"):format(obstacles[1].kind, obstacles[2].kind, frame.unit)
  for _, ends in ipairs { { a, b }, { b, a } } do
    local step = space.subtract(ends[2], ends[1])
    assert.is_false(copy.world:line_of_sight(copy:point(ends[1]), copy:point(ends[2])), label)
    assert.is_not_nil(copy.world:raycast(copy:point(ends[1]), copy:direction(step), math.huge), label)
  end
end

describe("a joint that is closed but for rounding", function()
  it("blocks a line and a ray between any two blocks, side by side or stacked", function()
    in_every_frame(function(frame, axes)
      for i, first in ipairs(blocks.kinds_for(frame)) do
        for j, second in ipairs(blocks.kinds_for(frame)) do
          local x, y, z = 3 * i + j, 7 * j - i, i + j
          local function expect(dx, dy, dz, a, b)
            local pair = { blocks.new(first, x, y, z), blocks.new(second, x + dx, y + dy, z + dz) }
            expect_closed(frame, axes, pair, space.add({ x, y, z }, a), space.add({ x, y, z }, b))
          end
          expect(1, 1, 0, { 0.5, 1.5, 0.5 }, { 1.5, 0.5, 0.5 })
          expect(1, 0, 0, { 1, -2, 0.25 }, { 1, 3, 0.75 })
          expect(0, 0, 1, { -1, 0.5, 1 }, { 2, 0.5, 1 })
          expect(1, 0, 1, { 0.5, 0.25, 1.5 }, { 1.5, 0.75, 0.5 })
        end
      end
    end)
  end)

  it("blocks a line and a ray between round shapes", function()
    in_every_frame(function(frame, axes)
      for x = 1, 12 do
        for _, kind in ipairs { "circle", "sphere" } do
          local round = { kind = kind, position = { x, 0, 0 }, radius = 5 }
          local other = { kind = "sphere", position = { x + 6, 8, 0 }, radius = 5 }
          expect_closed(frame, axes, { round, other }, { x - 1, 7, 0 }, { x + 7, 1, 0 })
        end
        local lower = { kind = "circle", position = { x, 0, x }, radius = 1, height = 1 }
        local upper = { kind = "circle", position = { x + 2, 0, x + 1 }, radius = 1, height = 1 }
        expect_closed(frame, axes, { lower, upper }, { x, 0, x + 2 }, { x + 2, 0, x })
      end
    end)
  end)

  it("blocks every diagonal between boxes of side 1.2", function()
    for x = 0, 9 do
      for y = 0, 9 do
        local world, s = perception.world(), 1.2
        world:add_box { position = { (x + 0.5) * s, (y + 1.5) * s }, size = { s, s } }
        world:add_box { position = { (x + 1.5) * s, (y + 0.5) * s }, size = { s, s } }
        assert.is_false(world:line_of_sight({ (x + 0.5) * s, (y + 0.5) * s }, { (x + 1.5) * s, (y + 1.5) * s }))
      end
    end
  end)

  -- The room's floor runs from 1 to 7 each way.
  local function room(kind, frame, axes)
    local records = blocks.room(6, function()
      return kind
    end)
    return DecimalCopy.new({ axes = axes, obstacles = records }, frame)
  end

  it("keeps views and scans in a sealed room, from cell centres and cell edges", function()
    for index, frame in ipairs(FRAMES) do
      for turn, kind in ipairs(blocks.kinds_for(frame)) do
        local copy = room(kind, frame, space.AXES[(index + turn) % 4 + 1])
        -- An eye on a thin surface sees both sides of it, and one on a diagonal joint sees through that.
        local least = (kind == "wall" or kind == "mesh") and 1.5 or 1
        for x = least, 8 - least, 0.5 do
          for y = least, 8 - least, 0.5 do
            local cone = { origin = copy:point { x, y, 0.5 }, heading = frame.turn, range = 50 * frame.unit }
            local reach = 0
            for _, method in ipairs { "exact", "rays" } do
              cone.method = method
              local corners = outline.corners(copy.world:view(cone):polygon())
              local eye = copy:place { x, y, 0.5 }
              for _, corner in ipairs(corners) do
                reach = math.max(reach, space.length { corner[1] - eye[1], corner[2] - eye[2], 0 })
              end
            end
            cone.method, cone.rays, cone.heading = nil, 8, frame.turn + 22.5
            for _, depth in ipairs(copy.world:scan(cone)) do
              reach = math.max(reach, depth < 0 and math.huge or depth)
            end
            local is_on_joint = math.abs(x - 4) == 3 and math.abs(y - 4) == 3
            local label = ("%s at unit %g, from %g, %g"):format(kind, frame.unit, x, y)
            assert.is_true(is_on_joint or reach < 8.5 * frame.unit, label)
          end
        end
      end
    end
  end)

  it("keeps fog and sight in a sealed room", function()
    for _, kind in ipairs(blocks.kinds_for(FRAMES[1])) do
      local copy = room(kind, FRAMES[1], "z-up")
      local world, outsiders = copy.world, {}
      for i, corner in ipairs { { 0.5, 0.5 }, { 7.5, 0.5 }, { 0.5, 7.5 }, { 7.5, 7.5 } } do
        outsiders[i] = world:add_agent { position = copy:point { corner[1], corner[2], 0.5 } }
      end
      local fog = world:fog { cell_size = 1.2, columns = 8, rows = 8, height = 0.6 }
      for _, place in ipairs { { 2.5, 2.5, 0.5 }, { 5.5, 2.5, 0.5 } } do
        local guard = world:add_agent { position = copy:point(place), vision = { range = 50, fov = 360 } }
        world:update(1)
        for _, outsider in ipairs(outsiders) do
          assert.is_false(guard:sees(outsider))
        end
      end
      fog:update()
      assert.equal("visible", fog:get(2, 2))
      assert.same(
        { "hidden", "hidden", "hidden", "hidden" },
        { fog:get(1, 1), fog:get(8, 1), fog:get(1, 8), (fog:get(8, 8)) }
      )
    end
  end)
end)

describe("the tolerance along a line", function()
  it("lets a ray hit the end of a wall at any scale", function()
    for exponent = -40, 30 do
      local world, u = perception.world(), 2 ^ exponent
      world:add_wall { points = { u, 4 * u, u, 7 * u } }
      assert.is_false(world:line_of_sight({ 0, 3 * u }, { 2 * u, 5 * u }))
      assert.near(math.sqrt(2), world:raycast({ 0, 3 * u }, { 1, 1 }, math.huge).distance / u, 1e-14)
    end
  end)

  it("leaves a gap open that is wider than itself", function()
    local world, gap = perception.world(), 2 ^ -34
    world:add_wall { points = { 1.1, -1, 1.1, -gap } }
    world:add_wall { points = { 1.1, gap, 1.1, 1 } }
    assert.is_true(world:line_of_sight({ 0, 0 }, { 2, 0 }))
    assert.is_nil(world:raycast({ 0, 0 }, { 1, 0 }, math.huge))
    assert.is_true(world:view({ origin = { 0, 0 }, range = 5 }):contains { 4, 0 })
  end)

  it("does not fatten an obstacle for a line that comes from very far away", function()
    local world = perception.world()
    world:add_box { position = { 0, 0 }, size = { 1, 1 } }
    world:add_circle { position = { 3, 0 }, radius = 0.5 }
    assert.is_true(world:line_of_sight({ -5e11, -5e11 + 1.1 }, { 5e11, 5e11 + 1.1 }))
    assert.is_true(world:line_of_sight({ -5e11, -5e11 - 3.8 }, { 5e11, 5e11 - 3.8 }))
  end)

  it("keeps the exact answer where whole numbers miss by less than it", function()
    -- The line passes the circle at a distance of 2.5e-10, where the tolerance is 1.8e-9.
    for _, kind in ipairs { "circle", "sphere" } do
      local world = perception.world()
      world["add_" .. kind](world, { position = { 0, 0 }, radius = 2000 })
      assert.is_true(world:line_of_sight({ -1001, 1999 }, { 999, 2001 }))
      assert.is_nil(world:raycast({ -1001, 1999 }, { 1000, 1 }, math.huge))
    end
  end)
end)
