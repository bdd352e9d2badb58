local expect = require "spec.support.expect"
local Random = require "spec.support.random"
local obj = require "perception.obj"
local outline = require "spec.support.outline"
local perception = require "perception"
local support = require "spec.files.support"

local SQUARE = "# a square\no wall\nv 0 0 0\nv 2.5 0 0\nv 2.5 0 2\nv 0 0 2\nvt 0 0\nvn 0 1 0\nf 1 2 3 4\n"

local function load_text(text)
  return obj.load("m.obj", { read = support.reader { ["m.obj"] = text } })
end

local function area_of(mesh)
  local function corner(i)
    local first = 3 * mesh.triangles[i] - 2
    return perception.vec(mesh.vertices[first], mesh.vertices[first + 1], mesh.vertices[first + 2])
  end
  local area = 0
  for i = 1, #mesh.triangles, 3 do
    area = area + (corner(i + 1) - corner(i)):cross(corner(i + 2) - corner(i)):length() / 2
  end
  return area
end

describe("obj.load", function()
  local square = { vertices = { 0, 0, 0, 2.5, 0, 0, 2.5, 0, 2, 0, 0, 2 }, triangles = { 1, 2, 3, 1, 3, 4 } }

  it("gives fields for add_mesh", function()
    local world = perception.world { axes = "z-up" }
    world:add_mesh(load_text(SQUARE))
    assert.same(square, load_text(SQUARE))
    assert.is_false((world:line_of_sight({ 1, -1, 1 }, { 1, 1, 1 })))
    assert.is_true(world:line_of_sight({ 3, -1, 1 }, { 3, 1, 1 }))
  end)

  it("reads every form of a corner, and continued lines", function()
    for _, face in ipairs { "1/1 2/1 3/1 4/1", "1//1 2//1 3/1/1 4/1/1", "-4 -3/-1 -2 -1", "1 2 \\\n 3 4 # quad" } do
      assert.same(square, load_text((SQUARE:gsub("1 2 3 4", face))))
    end
    assert.same({ 2, 3, 4 }, load_text(SQUARE:gsub("1 2 3 4", "-3 -2 -1") .. "v 9 9 9\n").triangles)
  end)

  it("keeps the order of faces that come before their vertices", function()
    assert.same({ 1, 2, 3, 1, 3, 4, 4, 3, 2 }, load_text("f 1 2 3 4\n" .. SQUARE:gsub("1 2 3 4", "4 3 2")).triangles)
  end)

  it("cuts a quad inside its outline, whichever corner is the dent", function()
    for _, face in ipairs { "1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3", "4 3 2 1", "3 2 1 4" } do
      assert.equal(4, area_of(load_text("v 0 0 0\nv 0 4 0\nv 0 1 1\nv 0 0 4\nf " .. face .. "\n")))
    end
  end)

  it("reads the same however the text is saved", function()
    for _, text in ipairs(support.variants_of(SQUARE:match("v .*"))) do
      assert.same(square, load_text(text))
    end
    support.in_folder(function(folder)
      support.write(folder .. "/château fort.obj", SQUARE)
      assert.same(square, obj.load(folder .. "/château fort.obj"))
    end)
  end)

  it("covers a concave face exactly, in any plane and winding", function()
    local random = Random.new(6)
    for round = 1, 150 do
      local count, flat, lines, face = random:whole(4, 24), {}, {}, {}
      local axis, degrees = { random:real(-1, 1), random:real(-1, 1), 0.5 }, random:real(0, 360)
      for i = 1, count do
        local point = perception.direction(360 * i / count) * random:real(1, 9)
        flat[2 * i - 1], flat[2 * i] = point.x, point.y
        lines[i] = ("v %.17g %.17g %.17g\n"):format(point:rotated(degrees, axis):unpack())
        face[i] = round % 2 == 0 and i or -i
      end
      assert.near(outline.area(flat), area_of(load_text(table.concat(lines) .. "f " .. table.concat(face, " "))), 1e-9)
    end
  end)

  it("leaves open a hole that a face reaches through a cut", function()
    local frame = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5"
    assert.equal(8, area_of(load_text(frame)))
  end)

  it("names the line and the cause of a mistake", function()
    support.refused("m.obj:4: '2,5' has a decimal comma", load_text((SQUARE:gsub("%.", ","))))
    support.refused("m.obj:10: there is no vertex 5; the file has 4", load_text(SQUARE .. "f 1 2 5"))
    support.refused("no vertex '0'", load_text(SQUARE .. "f 0 1 2"))
    support.refused("no vertex '-5'", load_text(SQUARE .. "f -5 1 2"))
    support.refused("needs three corners", load_text(SQUARE .. "f 1 2"))
    support.refused("needs x, y and z", load_text("v 1 2"))
    support.refused("'nan' is not a number", load_text("v 1 2 nan"))
    support.refused("over the limit", load_text("v 1 2 1e13"))
    support.refused("no faces", load_text("v 1 2 3"))
    support.refused("m.obj: no such file", load_text(nil))
    expect.error_with({ "obj_spec.lua:", "obj.load: unknown field 'raed' (did you mean 'read'" }, function()
      obj.load("m.obj", { raed = print })
    end)
  end)

  local folder = "/usr/share/assimp/models/OBJ/"
  support.it_unless(support.lacks_file(folder .. "box.obj", "assimp-testmodels"))("reads assimp's models", function()
    local refused = {
      ["box_UTF16BE.obj"] = "UTF-16",
      ["number_formats.obj"] = "'3.1+e2' is not a number",
      ["point_cloud.obj"] = "no faces",
      ["testline.obj"] = "no faces",
      ["testpoints.obj"] = "no faces",
    }
    for name in support.output_of("ls " .. folder):gmatch("(%S+%.obj)\n") do
      if refused[name] then
        support.refused(refused[name], obj.load(folder .. name))
      else
        local count = 0
        for corners in support.contents(folder .. name):gmatch("\nf([^\n]*)") do
          count = count + select(2, corners:gsub("%S+", "")) - 2
        end
        assert.equal(3 * count, #perception.world():add_mesh(assert(obj.load(folder .. name))).triangles, name)
      end
    end
    assert.near(6, area_of(obj.load(folder .. "box.obj")), 1e-12)
  end)
end)
