local Random = require "spec.support.random"
local RandomScene = require "spec.support.random_scene"
local RandomTerrain = require "spec.support.random_terrain"
local fog_check = require "spec.support.fog_check"
local ground_fixtures = require "spec.support.ground_fixtures"
local memory = require "spec.support.memory"
local perception = require "perception"
local space = require "spec.support.space"

local picture = fog_check.picture

describe("fog", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  it("reads back its fields, and starts hidden", function()
    local fog = world:fog { team = "red", position = { 1, 2, 3 }, cell_size = 4, columns = 3, rows = 2, height = 5 }
    assert.same({ "red", 4, 3, 2, 5 }, { fog.team, fog.cell_size, fog.columns, fog.rows, fog.height })
    assert.equal(perception.vec(1, 2, 3), fog.position)
    assert.same({ "hidden", ("\0"):rep(6) }, { fog:get(3, 2), fog:bytes() })
  end)

  it("remembers what was seen, changes only on update, and gives bytes row by row", function()
    local scout = world:add_agent { position = { 0.5, 0.5 }, vision = { range = 1 } }
    local fog = world:fog { columns = 4, rows = 2 }
    assert.same({ "VV..", "V..." }, picture(fog))
    scout.position = { 3.5, 1.5 }
    world:update(1)
    assert.equal("visible", fog:get(1, 1))
    assert.same({ "ee.V", "e.VV" }, picture(fog))
    assert.equal("\128\128\0\255\128\0\255\255", fog:bytes())
    scout:remove()
    assert.same({ "ee.e", "e.ee" }, picture(fog))
  end)

  it("is lifted by the enabled observers of its team alone", function()
    local vision = { range = 0.5 }
    world:add_agent { position = { 0.5, 0.5 }, vision = vision, team = "red" }
    world:add_agent { position = { 1.5, 0.5 }, vision = vision }
    world:add_agent { position = { 2.5, 0.5 }, vision = vision, team = "red", enabled = false }
    world:add_agent { position = { 3.5, 0.5 }, team = "red" }
    assert.same({ "V..." }, picture(world:fog { columns = 4, rows = 1, team = "red" }))
    assert.same({ ".V.." }, picture(world:fog { columns = 4, rows = 1 }))
    assert.same({ "...." }, picture(world:fog { columns = 4, rows = 1, team = "nobody" }))
  end)

  it("shows the solid cells among the eight beside a visible free one", function()
    for _, height in ipairs { 0, 3 } do
      world = perception.world()
      world:add_tiles { cells = { "#####.", "#..##.", "#####.", "#####." }, height = height }
      world:add_agent { position = { 1.5, 1.5 }, eye_height = 1, vision = { range = math.huge } }
      assert.same({ "VVVV..", "VVVV..", "VVVV..", "......" }, picture(world:fog { columns = 6, rows = 4 }))
    end
  end)

  it("hides a solid cell that another obstacle hides", function()
    world:add_tiles { cells = { "....#" } }
    world:add_agent { position = { 0.5, 0.5 }, eye_height = 1, vision = { range = 9, blocked_by = "default" } }
    for _, case in ipairs {
      { "VVVV.", 3.9, {} },
      { "VVVVV", 4, {} },
      { "VVVVV", 4.2, {} },
      { "VVVVV", 3.9, { opacity = 0.5 } },
      { "VVVVV", 3.9, { layer = "glass" } },
      { "VVVVV", 3.9, { height = 0.5 } },
    } do
      case[3].points = { case[2], -5, case[2], 5 }
      local wall = world:add_wall(case[3])
      assert.same({ case[1] }, picture(world:fog { columns = 5, rows = 1, height = 1 }))
      wall:remove()
    end
  end)

  it("hides a solid cell in a shadow, though its neighbour is seen", function()
    world:add_tiles { cells = { ".....", "....#" } }
    world:add_wall { points = { 3, 0.7, 3, 5 } }
    world:add_agent { position = { 0.5, 0.5 }, vision = { range = 9 } }
    assert.same({ "VVVVV", "VVV.." }, picture(world:fog { columns = 5, rows = 2 }))
  end)

  it("hides a solid cell behind what a game's raycast hits", function()
    world = perception.world {
      raycast = function(origin, direction, range)
        local distance = (3.9 - origin.x) / direction.x
        return distance > 0 and distance <= range and distance or nil
      end,
    }
    world:add_tiles { cells = { "....#" } }
    world:add_agent { position = { 0.5, 0.5 }, vision = { range = 9 } }
    assert.same({ "VVVV." }, picture(world:fog { columns = 5, rows = 1 }))
  end)

  it("shows the walls and corners of a room of boxes, however they fit its cells", function()
    for _, side in ipairs { 0.8, 1, 1.4 } do
      world = perception.world()
      for i = 0, 24 do
        local x, y = i % 5, math.floor(i / 5)
        if x % 4 == 0 or y % 4 == 0 then
          world:add_box { position = { (x + 0.5) * 1.2, (y + 0.5) * 1.2 }, size = { side * 1.2, side * 1.2 } }
        end
      end
      world:add_agent { position = { 3, 3 }, vision = { range = 9 } }
      assert.equal(("V"):rep(25), table.concat(picture(world:fog { columns = 5, rows = 5, cell_size = 1.2 })))
    end
  end)

  it("shows the shadow of a ridge, which what is tall stands out of", function()
    world = ground_fixtures.field(function(x)
      return x == 4 and 2 or 0
    end)
    world:add_agent { position = { 0.5, 0.5 }, eye_height = 2, vision = { range = 30 } }
    assert.same({ "VVVV...." }, picture(world:fog { columns = 8, rows = 1 }))
    assert.same({ "VVVVVVVV" }, picture(world:fog { columns = 8, rows = 1, height = 2.5 }))
  end)

  it("asks a game's raycast", function()
    world = perception.world {
      raycast = function(origin, direction, range)
        local distance = (2 - origin.x) / direction.x
        return distance > 0 and distance <= range and distance or nil
      end,
    }
    world:add_agent { position = { 0, 0.5 }, vision = { range = 9 } }
    assert.same({ "VV.." }, picture(world:fog { columns = 4, rows = 1 }))
  end)

  it("keeps its world alive, and updates without garbage", function()
    world:add_agent { position = { 0.5, 0.5 }, vision = { range = 1 } }
    local fog = world:fog { columns = 3, rows = 1 }
    world = nil
    memory.collect()
    assert.same({ "VV." }, picture(fog))
    assert.equal(
      0,
      memory.garbage_of(function()
        fog:update()
      end)
    )
  end)

  for _, style in ipairs {
    "flat",
    "whole",
    "fractional",
    "whole_ground",
    "whole_far_ground",
    "fractional_ground",
    "wide_ground",
  } do
    it(("equals can_see on every free cell of changing %s scenes"):format(style), function()
      local visible, unseen = 0, 0
      for seed = 1, 4 do
        local scene = RandomScene.new(style, seed)
        local paired, spread = scene.paired, scene.style.spread
        scene:add_agents()
        if scene.style.samples then
          paired:set(paired.obstacles[1], "layer", "ground")
          paired:set(paired.obstacles[2], "layer", seed % 2 == 0 and "ground" or "stone")
        end
        local corner = space.subtract(scene.style.centre or { 0, 0, 0 }, { spread + 0.5, spread + 0.5, 0 })
        local fields = { position = paired:point(corner), columns = 15, rows = 13, team = "red" }
        fields.cell_size, fields.height =
          scene.style.whole and 1 or (spread + 0.5) / 7, seed > 2 and scene:length() or 0
        local fog = paired.world:fog(fields)
        for _ = 1, 2 do
          local observers, solids = {}, {}
          for index, agent in ipairs(paired.agents) do
            paired:set(agent, "team", index % 4 == 0 and "blue" or "red")
            observers[#observers + 1] = agent.vision and agent.team == "red" and agent.handle or nil
          end
          for _, obstacle in ipairs(paired.obstacles) do
            solids[#solids + 1] = not (obstacle.heights and obstacle.layer == "ground") and obstacle.handle or nil
          end
          local more_visible, more_unseen = fog_check.run(paired.world, paired.axes, fog, observers, solids)
          visible, unseen = visible + more_visible, unseen + more_unseen
          scene:change_obstacle()
          scene:change_agent()
        end
      end
      assert.is_true(math.min(visible, unseen) > 100)
    end)
  end

  for name, style in pairs(RandomTerrain.STYLES) do
    it(("equals can_see on %s terrain, for eyes on it, on its seams and off it"):format(name), function()
      local random, visible, unseen = Random.new(21), 0, 0
      local terrain = RandomTerrain.new(random, style)
      local size = terrain.cell_size
      local scout = terrain.world:add_agent { position = { 0, 0, 0 }, vision = { range = math.huge } }
      local hut = terrain.world:add_box { position = terrain:point { 1, 9, 0 }, size = { size, size, 0 } }
      for round = 1, 24 do
        terrain:edit()
        hut.enabled = round % 3 == 0
        local eye = terrain:ends()
        scout.position, scout.eye_height = terrain:point(eye), random:pick { 0, 1e-4, 1, 9 } * terrain.relief
        local scale, shift = random:pick { 0.5, 1, 1, 2, 1.37 }, random:pick { 0, 0, 0.5, 1e-7, 0.001 }
        local fog = terrain.world:fog {
          position = terrain:point { math.floor(eye[1]) - 12 + shift, math.floor(eye[2]) - 12, terrain.base },
          cell_size = scale * size,
          columns = 24,
          rows = 24,
          height = random:pick { 0, 0, 1e-5, 1 } * terrain.relief,
        }
        local more_visible, more_unseen = fog_check.run(terrain.world, "z-up", fog, { scout }, { hut })
        visible, unseen = visible + more_visible, unseen + more_unseen
      end
      assert.is_true(visible > 100 and (unseen > 100 or terrain.relief == 0))
    end)
  end

  it("decides a cell that a ridge hides or shows by a hair", function()
    local random = Random.new(22)
    local terrain = RandomTerrain.new(random, RandomTerrain.STYLES.rough)
    local scout = terrain.world:add_agent { position = { 0, 0, 0 }, vision = { range = math.huge } }
    for _ = 1, 1000 do
      local eye, cell = { random:real(1, 38), random:real(1, 48), 20 }, { random:real(1, 38), random:real(1, 48), 0 }
      local lift = random:pick { -1, 1 } * 10 ^ random:real(-7, -2)
      cell[3] = terrain:height_at(cell[1], cell[2]) + 20
      local drop = terrain:least_between(eye, cell) - lift
      if drop < 19 and eye[3] - drop > terrain:height_at(eye[1], eye[2]) then
        scout.position = { eye[1], eye[2], eye[3] - drop }
        local fog =
          terrain.world:fog { position = { cell[1] - 0.5, cell[2] - 0.5 }, columns = 1, rows = 1, height = 20 - drop }
        assert.same({ lift > 0 and "V" or "." }, picture(fog))
      end
    end
  end)
end)
