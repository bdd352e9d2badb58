local command = require "spec.cli.command"

local FILES = {
  ["levels/keep.lua"] = [[return { orientation = "orthogonal", tilewidth = 1, tileheight = 1, layers = {
    { type = "objectgroup", name = "Doors", objects = {
      { name = "gate", x = 4, y = -1, width = 1, height = 2 }, { name = "gate", x = 4, y = 5, width = 1, height = 2 },
      { name = "Ada", x = 4, y = 9, width = 1, height = 2 } } } } }]],
  ["levels/broken.lua"] = "return {\n= }",
  ["levels/gate.obj"] = "v 0 -1 -1\nv 0 1 -1\nv 0 0 5\nf 1 2 3",
  ["levels/ridge.raw"] = "\1\3\1\1\3\1",
  ["levels/ridge.pgm"] = "P2 3 2 9  0 1 0  0 1 0",
}

-- Ada looks at a thief past the obstacle named "gate", which goes after a second.
local function run(obstacle)
  FILES["levels/s.lua"] = command.scene(([[obstacles = { %s },
    agents = { agent { name = "Ada", position = { 0, 0, 2 }, vision = { range = 20 } },
      agent { name = "thief", position = { 8, 0, 2 } } },
    actions = { at(1, function(scene) scene:get("gate").enabled = false end) }]]):format(obstacle))
  return command.run("run levels/s.lua --svg s.svg", FILES)
end

describe("a scene", function()
  it("takes obstacles from files beside it", function()
    for _, obstacle in ipairs {
      'tiled { file = "keep.lua", solid = "Doors" }',
      'tiled { file = "keep.lua", solid = "Doors", layers = {}, merge = true, solid_property = "blocks" }',
      'terrain { file = "ridge.raw", name = "gate", position = { 0, -2 }, cell_size = 4, bits = 8, rows = 2 }',
      'mesh { file = "gate.obj", name = "gate", position = { 4, 0 } }',
      'terrain { file = "ridge.pgm", name = "gate", position = { 0, -2 }, cell_size = 4, scale = 3 }',
    } do
      local result = run(obstacle)
      assert.same({ 0, "   1.00 s  Ada sees thief\n" }, { result.code, result.out }, result.err)
    end
  end)

  it("takes smoke and one-way walls", function()
    for obstacle, time in pairs {
      ['wall { name = "gate", points = { 4, -1, 4, 1 }, blocks_from = "right" }'] = "1%.00",
      ['wall { name = "gate", points = { 4, -1, 4, 1 }, blocks_from = "left" }'] = "0%.0%d",
      ['circle { name = "gate", radius = 3, opacity = 0.5, opacity_depth = 1e-6 }'] = "1%.00",
    } do
      assert.matches(time .. " s  Ada sees thief", run(obstacle).out)
    end
  end)

  it("gives its own line, and the file's, for a mistake", function()
    for obstacle, message in pairs {
      ['tiled { file = "broken.lua" }'] = "levels/s.lua:2: cannot load the 'file': levels/broken.lua:2: ",
      ['tiled { solid = "Doors" }'] = "levels/s.lua:2: tiled: 'file' is missing",
      ['tiled { file = "keep.lua", soild = "Doors" }'] = "s.lua:2: tiled.load: unknown field 'soild'",
      ['mesh { file = "gone.obj" }'] = "levels/s.lua:2: cannot load the 'file': levels/gone.obj: ",
      ['mesh { file = "gate.obj", vertices = {} }'] = "not both",
    } do
      local result = run(obstacle)
      assert.equal(1, result.code)
      command.contains(result.err, message)
    end
  end)
end)
