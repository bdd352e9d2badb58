-- The pinned simulations, the loaders, and calls that recurse deeply, for hosts whose stack is small or is measured.
local perception = require "perception"

local function in_a_rule(world, query)
  local calls = 0
  local function rule()
    calls = calls + 1
    query()
    return true
  end
  world:add_agent { position = { -500, -500 }, vision = { range = 5, rule = rule } }
  world:add_agent { position = { -499, -500 } }
  world:update(0)
  assert(calls > 0, "the rule was not called")
end

-- Grounds that share one corner make can_place split its footprint again and again.
local function place_on_a_fan()
  local world = perception.world { axes = "z-up" }
  for index = 1, 150 do
    local a, b = perception.direction(index * 2.3), perception.direction(index * 2.3 + 40)
    world:add_polygon { points = { 0, 0, 9 * a.x, 9 * a.y, 9 * b.x, 9 * b.y }, height = index / 1000 }
  end
  in_a_rule(world, function()
    world:can_place { position = { 0.1, 0.2 }, size = { 6, 6 } }
  end)
end

-- The first query after many changes also plans the obstacles' grids.
local function look_in_a_town()
  local world, vertices, triangles = perception.world { axes = "z-up" }, {}, {}
  for index = 1, 5000 do
    local x, y = index * 37 % 200 - 99.5, index * 91 % 197 - 99.5
    for _, number in ipairs { x, y, -1, x + 0.3, y, -1, x, y + 0.1, 3 } do
      vertices[#vertices + 1] = number
    end
    triangles[3 * index - 2], triangles[3 * index - 1], triangles[3 * index] = 3 * index - 2, 3 * index - 1, 3 * index
  end
  local eye = world:add_agent { position = { 0, 0 }, eye_height = 1, vision = { range = 300 } }
  in_a_rule(world, function()
    assert(eye:view():area() > 0)
  end)
  world:add_mesh { vertices = vertices, triangles = triangles }
  for index = 1, 600 do
    world:add_circle {
      position = { index * 53 % 190 - 95.2, index * 29 % 181 - 90.3 },
      radius = 0.4,
      height = 0.5 + index % 2,
    }
  end
  in_a_rule(world, function()
    assert(eye:view({ tolerance = 1e-6 }):area() > 0)
    assert(eye:view({ target_height = 0.2, edge_iterations = 64 }):area() > 0)
  end)
end

place_on_a_fan()
look_in_a_town()
dofile "spec/host/sandbox_checks.lua"(perception, {
  tiled = require "perception.tiled",
  obj = require "perception.obj",
  heightmap = require "perception.heightmap",
})
dofile "spec/host/simulate.lua"
