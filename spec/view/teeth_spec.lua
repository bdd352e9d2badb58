-- Views in which each of many edges covers many spans of the envelope, against rays cast one by one.
local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"

local TEETH, RAYS = 1500, 300

-- Each adds teeth between y = 1 and y = 2 at the given places. Slanted ones cross their neighbours.
local BUILDERS = {
  tiles = function(world)
    world:add_tiles { cells = { ("##"):rep(TEETH), ("#."):rep(TEETH) } }
  end,
  boxes = function(world, places)
    for _, x in ipairs(places) do
      world:add_box { position = { x + 0.5, 1.5 }, size = { 1, 1 } }
    end
  end,
  ["one wall"] = function(world, places)
    local points = {}
    for _, x in ipairs(places) do
      for _, number in ipairs { x, 1, x, 2, x + 1, 2, x + 1, 1 } do
        points[#points + 1] = number
      end
    end
    world:add_wall { points = points }
  end,
  ["slanted walls"] = function(world, places)
    for _, x in ipairs(places) do
      world:add_wall { points = { x, 1, x + x % 7, 2 } }
    end
  end,
}

local function world_of(build, first, last, step)
  local world, places = perception.world(), {}
  for tooth = first, last, step do
    places[#places + 1] = 2 * tooth
  end
  build(world, places)
  return world
end

for name, build in pairs(BUILDERS) do
  describe("a view along teeth of " .. name, function()
    it("ends where rays do, whichever tooth was added first", function()
      local random = Random.new(1)
      local world, reversed = world_of(build, 0, TEETH - 1, 1), world_of(build, TEETH - 1, 0, -1)
      for _, x in ipairs { -0.5, TEETH + 0.25, 2 * TEETH + 9 } do
        local cone = { origin = { x, 3.5 }, range = 4 * TEETH }
        local view, hits = world:view(cone), 0
        expect.numbers(view:polygon(), reversed:view(cone):polygon(), 0)
        for _ = 1, RAYS do
          local dx, dy = random:real(0, 2 * TEETH) - x, -1.5
          local hit = world:raycast(cone.origin, { dx, dy }, cone.range)
          if hit then
            local share, slack = hit.distance / math.sqrt(dx * dx + dy * dy), 0.01 / hit.distance
            assert.is_true(view:contains { x + share * (1 - slack) * dx, 3.5 + share * (1 - slack) * dy })
            assert.is_false(view:contains { x + share * (1 + slack) * dx, 3.5 + share * (1 + slack) * dy })
            hits = hits + 1
          end
        end
        assert.is_true(hits > RAYS / 2)
      end
    end)
  end)
end
