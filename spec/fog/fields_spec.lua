local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local fog_check = require "spec.support.fog_check"
local memory = require "spec.support.memory"
local perception = require "perception"

local picture = fog_check.picture

for _, method in ipairs { "exact", "approximate" } do
  describe(method .. " fog", function()
    local world
    before_each(function()
      world = perception.world { axes = "z-up" }
    end)

    local function strip(columns, fields)
      fields = fields or {}
      fields.columns, fields.rows, fields.method = columns, 1, method
      return world:fog(fields)
    end

    it("reads back its lists and its method", function()
      local plain, full = strip(1), strip(1, { team = { "red", 2 }, observers = "scout", max_rise = 3 })
      assert.same({ method }, { plain.method, plain.team, plain.observers, plain.max_rise, plain.min_strength })
      assert.same({ { "red", 2 }, { "scout" }, 3 }, { full.team, full.observers, full.max_rise })
    end)

    it("is cleared by every ally, in the layers that it names", function()
      for index, team in ipairs { "red", 2, "blue", "green", "red" } do
        local layer = index == 5 and "radar" or "unit"
        world:add_agent { position = { index - 0.5, 0.5 }, team = team, layer = layer, vision = { range = 0.4 } }
      end
      assert.same({ "VV.VV" }, picture(strip(5, { team = { "green", "nobody", 2, "red", 2 } })))
      assert.same({ "V.V.." }, picture(strip(5, { team = { "blue", "red" }, observers = { "unit" } })))
      assert.same({ "....." }, picture(strip(5, { team = {} })))
    end)

    it("has world:check name an ally that no agent has", function()
      world:add_agent { team = "red", eye_height = 1, vision = { range = 1 } }
      local fog = strip(1, { team = { "red", "bleu" } })
      assert.equal(1, #world:check())
      assert.matches(fog.team[2], world:check()[1])
    end)

    it("gives the state under a point", function()
      world = perception.world { axes = "y-up" }
      local scout = world:add_agent { position = { 11, 0, 21 }, vision = { range = 1 } }
      local fog = world:fog { position = { 10, 0, 20 }, cell_size = 2, columns = 2, rows = 2, method = method }
      fog:update()
      scout.position = { 13, 0, 21 }
      fog:update()
      assert.same({ "explored", "visible", "hidden", "hidden", "hidden" }, {
        fog:at { 10, 99, 20 },
        fog:at { 12, 0, 21.9 },
        fog:at { 12, 0, 22 },
        fog:at { 14, 0, 21 },
        fog:at { 9.9, 0, 21 },
      })
    end)

    it("loads what bytes gave, and goes on from there", function()
      local random, cells = Random.new(1), {}
      for index = 1, 70 * 41 do
        cells[index] = random:pick { "\0", "\128", "\255" }
      end
      local bytes, fog = table.concat(cells), world:fog { columns = 70, rows = 41, method = method }
      fog:load(bytes)
      assert.equal(bytes, fog:bytes())
      fog:update()
      assert.equal(bytes:gsub("\255", "\128"), fog:bytes())

      world:add_agent { position = { 0.5, 0.5 }, vision = { range = 1 } }
      fog = strip(3)
      fog:update()
      fog:load "\0\0\255"
      assert.same({ "hidden", "visible" }, { fog:get(1, 1), fog:get(3, 1) })
      assert.same({ "VVe" }, picture(fog))
    end)

    it("refuses bytes of the wrong length or value, and changes nothing", function()
      local fog = strip(3)
      fog:load "\0\128\255"
      local refused = { ["\0\0"] = "length of 3", ["\0\0\0\0"] = "got 4", ["\255\255\129"] = "byte 3 is 129" }
      for bytes, words in pairs(refused) do
        expect.error_with({ words }, function()
          fog:load(bytes)
        end)
        assert.equal("\0\128\255", fog:bytes())
      end
    end)

    it("picks a storey with max_rise", function()
      for _, base in ipairs { -1, 3, 7 } do
        world:add_box { position = { 2, 0.5, base }, size = { 9, 9, 1 }, layer = "ground" }
      end
      world:add_agent { position = { 0.5, 0.5, 0 }, eye_height = 1, vision = { range = 1.9 } }
      world:add_agent { position = { 3.5, 0.5, 4 }, eye_height = 1, vision = { range = 1.9 } }
      assert.same({ "...." }, picture(strip(4)))
      assert.same({ "VV.." }, picture(strip(4, { max_rise = 2 })))
      assert.same({ "..VV" }, picture(strip(4, { position = { 0, 0, 4 }, max_rise = 0 })))
    end)

    it("measures ranges on the ground for a vision that ignores height", function()
      local plane = world:add_agent { position = { 0.5, 0.5, 4 }, vision = { range = 5 } }
      local fog = strip(7)
      assert.same({ "VVVV..." }, picture(fog))
      plane.vision = { range = 5, ignore_height = true }
      assert.same({ "VVVVVV." }, picture(fog))
    end)

    it("is cleared by a zone whatever it looks for", function()
      world:add_agent {
        position = { 0.5, 0.5 },
        vision = { range = 1, zones = { { name = "detector", range = 3, fov = 360, targets = "cloaked" } } },
      }
      assert.same({ "VVVV." }, picture(strip(5)))
    end)

    it("goes by an agent's ignore only if it is exact", function()
      local tank = world:add_box { position = { 1.5, 0.5 }, size = { 0.8, 3 } }
      world:add_agent { position = { 0.5, 0.5 }, vision = { range = 9 }, ignore = tank }
      assert.same({ method == "exact" and "VVVV" or "VV.." }, picture(strip(4)))
    end)

    it("updates without garbage, and can be dropped or outlive its world", function()
      local scout = world:add_agent { position = { 0.5, 0.5 }, vision = { range = 1 } }
      local fog, place = strip(9), perception.vec(5.5, 0.5, 0)
      picture(strip(9))
      memory.collect()
      fog:update()
      assert.equal(
        0,
        memory.garbage_of(function()
          scout.position = place
          fog:update()
        end)
      )
      world:close()
      expect.error_with({ "closed" }, function()
        fog:load(("\0"):rep(9))
      end)
    end)
  end)
end

describe("a fog's min_strength", function()
  it("counts gain, cover and light, but not rules or the vision's own limit", function()
    local world = perception.world()
    local function blind()
      return 0
    end
    world:add_agent { position = { 0.5, 0.5 }, vision = { range = 8, far_gain = 0, rule = blind, min_strength = 0.9 } }
    local function strip(min_strength)
      return picture(world:fog { columns = 9, rows = 1, min_strength = min_strength })[1]
    end
    assert.same({ "VVVVVVVVV", "VVVVVVVV.", "VVVV....." }, { strip(nil), strip(0), strip(0.5) })
    local smoke = world:add_box { position = { 3, 0.5 }, size = { 2, 2 }, opacity = 0.5 }
    assert.equal("VVVV.....", strip(0.25))
    smoke.opacity_depth = 0.5
    assert.equal("VVV......", strip(0.25))
    smoke:remove()
    world.ambient = 0
    world:add_light { position = { 4.5, 0.5 }, range = 1, far_gain = 1 }
    assert.same({ "VVVVVVVVV", "...VVV...", "...V....." }, { strip(nil), strip(0), strip(0.5) })
  end)

  it("shows a wall only beside a cell that is seen strongly enough", function()
    local world = perception.world()
    world:add_tiles { cells = { "....#" } }
    world:add_wall { points = { -9, 0, -9, 1 } }
    world:add_agent { position = { 0.5, 0.5 }, vision = { range = 8, far_gain = 0 } }
    assert.same({ "VVVVV" }, picture(world:fog { columns = 5, rows = 1, min_strength = 0.6 }))
    assert.same({ "VVV.." }, picture(world:fog { columns = 5, rows = 1, min_strength = 0.7 }))
  end)

  it("agrees with explain about a target at each cell", function()
    local random, counts = Random.new(5), { [true] = 0, [false] = 0 }
    for _ = 1, 4 do
      local world = perception.world { axes = "z-up", ambient = 0.3 }
      local function place()
        return { random:real(0, 20), random:real(0, 20), 0 }
      end
      for _ = 1, 6 do
        world:add_circle { position = place(), radius = 2, opacity = 0.3, opacity_depth = random:maybe(0.5, 1) }
        world:add_wall { position = place(), points = { 0, 0, 3, 1 }, blocks_from = random:maybe(0.5, "left") }
        world:add_light { position = place(), range = 7 }
      end
      local vision = { range = 15, fov = 200, far_gain = 0.4, dark_gain = 0.2, min_strength = 0.3 }
      local guard = world:add_agent { position = { 10.2, 9.9 }, heading = random:real(0, 360), vision = vision }
      local probe, fog = world:add_agent {}, world:fog { columns = 20, rows = 20, min_strength = 0.3 }
      fog:update()
      for cell = 0, 399 do
        probe.position = { cell % 20 + 0.5, math.floor(cell / 20) + 0.5, 0 }
        local is_seen = guard:explain(probe).reason == "visible"
        assert.equal(is_seen and "visible" or "hidden", fog:at(probe.position))
        counts[is_seen] = counts[is_seen] + 1
      end
    end
    assert.is_true(math.min(counts[true], counts[false]) > 200)
  end)
end)
