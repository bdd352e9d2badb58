-- Lines that pass just over or just under terrain, where a shortcut in floats would go wrong.
local Random = require "spec.support.random"
local RandomTerrain = require "spec.support.random_terrain"
local ground_fixtures = require "spec.support.ground_fixtures"
local perception = require "perception"

local function expect(terrain, clear, a, b)
  a, b = terrain:point(a), terrain:point(b)
  local world = terrain.world
  terrain.scout = terrain.scout or world:add_agent { position = a, vision = { range = math.huge } }
  terrain.scout.position = a
  if world:line_of_sight(a, b) ~= clear or world:line_of_sight(b, a) ~= clear or terrain.scout:can_see(b) ~= clear then
    error(
      ("%s to %s should be %s"):format(table.concat(a, " "), table.concat(b, " "), clear and "clear" or "blocked"),
      2
    )
  end
end

describe("a line that grazes terrain", function()
  for name, style in pairs(RandomTerrain.STYLES) do
    it(("is blocked just when it dips under %s ground"):format(name), function()
      local random = Random.new(11)
      local terrain = RandomTerrain.new(random, style)
      for _ = 1, 400 do
        terrain:edit()
        local a, b = terrain:ends()
        local over_a, over_b = random:real(0, 9 * terrain.relief + 1), random:real(0, 9 * terrain.relief + 1)
        a[3], b[3] = a[3] + over_a, b[3] + over_b
        local least = math.min(over_a, over_b, terrain:least_between(a, b))
        for _, gap in ipairs { terrain:hair(), terrain:hair() + terrain.relief * 10 ^ random:real(-5, 0) } do
          for _, lift in ipairs { gap, -gap } do
            expect(terrain, lift > 0, { a[1], a[2], a[3] - least + lift }, { b[1], b[2], b[3] - least + lift })
          end
        end
      end
    end)

    it(("may end on %s ground"):format(name), function()
      local random, clear = Random.new(12), 0
      local terrain = RandomTerrain.new(random, style)
      for _ = 1, 600 do
        local a, b = terrain:ends()
        a[3] = a[3] + random:pick { 0, 1, 30 } * terrain.relief
        local least = terrain:least_between(a, b)
        if math.abs(least) > terrain:hair() or terrain.relief == 0 then
          expect(terrain, least >= 0, a, b)
          clear = clear + (least >= 0 and 1 or 0)
        end
      end
      assert.is_true(clear > 100)
    end)
  end

  it("is blocked by a crest that it ends just behind", function()
    local world = ground_fixtures.field(function(x)
      return math.min(x, 20 - x)
    end)
    for power = 8, 28 do
      local behind = 2 ^ -power
      local eye, place = { 3, 4.3, 9 }, { 10 + behind, 7.6, 10 - behind }
      assert.is_false((world:line_of_sight(eye, place)))
      assert.is_true(world:line_of_sight(eye, { 10 - behind, 7.6, 10 - behind }))
    end
  end)

  it("is not judged past its end, when that is a hair short of an edge that it runs along", function()
    local world = perception.world { axes = "z-up" }
    world:add_terrain { heights = { { 0, 0, 1 }, { 0, 0, 0 }, { 0, 0, 0 } } }
    for power = 20, 50 do
      assert.is_true((world:line_of_sight({ 1 - 4 * 2 ^ -power, 0.5, 2 }, { 1 - 2 ^ -power, 0.6, 0.1 })))
    end
  end)

  it("is judged where it is over the map, when its ends are not", function()
    local random = Random.new(13)
    local terrain = RandomTerrain.new(random, RandomTerrain.STYLES.rough)
    for _ = 1, 500 do
      local a = { 0, random:real(0, terrain.rows - 1), random:real(0, 9) }
      local b = { terrain.columns - 1, random:real(0, terrain.rows - 1), random:real(0, 9) }
      local least = terrain:least_between(a, b)
      least = math.min(least, a[3] - terrain:height_at(a[1], a[2]), b[3] - terrain:height_at(b[1], b[2]))
      local lift = random:pick { -1, 1 } * 10 ^ random:real(-6, 0)
      local function at(share)
        local z = a[3] + share * (b[3] - a[3]) - least + lift
        return { a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2]), z }
      end
      expect(terrain, lift > 0, at(-random:real(0, 2)), at(random:real(1, 3)))
    end
  end)
end)
