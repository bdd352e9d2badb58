-- Checks that examples/rts shows what the manual says it does.
local Game = require "examples.rts.game"
local level = require "examples.rts.level"
local perception = require "perception"
local support = require "spec.files.support"

local INTERPRETER = rawget(_G, "jit") and "luajit" or "lua" .. _VERSION:match "%d%.%d"

describe("the strategy example", function()
  local game, named, refusals

  setup(function()
    named, refusals = {}, {}
    game = level.load(function(name, _, report)
      refusals[name] = report.reason
    end)
    for _ = 1, 200 do
      game:tick(0.1)
    end
    for _, unit in ipairs(game.units) do
      named[unit.name or "nameless"] = unit
    end
  end)

  it("has a hill's shadow in each alliance's fog", function()
    local behind_hills = { detector = { 18, 73 }, guards = { 28, 30 }, raiders = { 82, 35 } }
    for name, at in pairs(behind_hills) do
      local unit = named[name]
      local point = game.world:ground_at(at).point + { 0, 0, 1 }
      assert.is_true(unit.eye:distance(point) < unit.vision.range - 1)
      assert.equal("terrain", select(2, game.world:line_of_sight(unit.eye, point)).kind)
      assert.not_equal("visible", game.fogs[unit.team]:at(point))
      assert.equal("visible", game.fogs[unit.team]:at(unit.position:lerp(point, -0.5)))
    end
  end)

  it("has a radar that finds units behind a hill, and clears no fog", function()
    assert.is_false((game.world:line_of_sight(named.radar.eye, named.raiders.eye)))
    assert.equal("blip", game:appearance("West", named.raiders))
    assert.equal("hidden", game:appearance("West", named.reserves))
    assert.equal("hidden", game.fogs.West:at(named.radar))
  end)

  it("shows the spy who is near the detector, and not the one in plain view", function()
    assert.equal("shown", game:appearance("West", named["found spy"]))
    assert.is_true(named.detector:can_see(named["unseen spy"]))
    assert.equal("hidden", game:appearance("West", named["unseen spy"]))
    assert.equal("shown", game:appearance("East", named["unseen spy"]))
    assert.equal(named["found spy"], game.nearest_enemies[2])
  end)

  it("builds just where its map of sites allows", function()
    assert.same({ farm = "collision", tower = "slope", dock = "no_ground" }, refusals)
    local sites, counts = game:building_sites(), {}
    for index = 0, #sites - 1, 7 do
      local at = perception.vec(index % game.cells + 0.5, math.floor(index / game.cells) + 0.5)
      local is_built = game:build("trial", "West", at)
      assert.equal(sites:byte(index + 1) == 0, is_built)
      counts[sites:byte(index + 1) + 1] = true
      if is_built then
        table.remove(game.world:obstacles()):remove()
      end
    end
    assert.same({ true, true, true, true, true }, counts)
  end)

  it("stops a unit at its goal", function()
    local flat = Game.new(8, math.min, { "West" }, 2)
    local unit =
      flat:add_unit { alliance = "West", kind = "soldier", at = perception.vec(1, 1), goal = perception.vec(4, 5) }
    for _ = 1, 4 do
      flat:tick(1)
    end
    assert.equal(perception.vec(4, 5, 4), unit.position)
  end)

  it("draws the picture that the manual shows", function()
    support.in_folder(function(folder)
      local output = support.output_of(("%s examples/rts/main.lua %s/rts.svg 2>&1"):format(INTERPRETER, folder))
      assert.matches("West spots the found spy", output, 1, true)
      assert.not_matches("spots the unseen spy", output, 1, true)
      local is_same = support.contents(folder .. "/rts.svg") == support.contents "docs/rts.svg"
      assert.is_true(is_same, "run `make rts`, and copy build/rts.svg to docs")
    end)
  end)
end)
