-- What the page on level files says of its examples, on small files made for them.
local assert = require "luassert"
local expect = require "spec.support.expect"

local FILES = {
  ["keep.lua"] = [[
    return { orientation = "orthogonal", tilewidth = 16, tileheight = 16, tilesets = {}, layers = {
      { type = "objectgroup", name = "Walls", objects = { { name = "wall", x = 16, y = 0, width = 16, height = 16 } } },
      { type = "objectgroup", name = "Doors", objects = {
        { name = "curtain", x = 16, y = 16, width = 16, height = 16, properties = { opacity = 0.5 } },
      } },
      { type = "objectgroup", name = "People", objects = {
        { name = "Ada", type = "guard", x = 3, y = 4, rotation = 90 },
      } },
      { type = "objectgroup", name = "Rugs", objects = { { name = "rug", x = 0, y = 0, width = 16, height = 16 } } },
    } }]],
  ["tower.obj"] = "v 0 0 -1\nv 0 0 1\nv 0 9 0\nf 1 2 3\n",
  ["terrain.raw"] = ("\255\255"):rep(513 * 513),
}

local CLAIMS = {}

function CLAIMS.Tiled(game)
  expect.names("wall curtain", game.obstacles)
  assert.is_false((game.world:line_of_sight({ 0, 8 }, { 48, 8 }, { blocked_by = "Walls" })))
  assert.is_true(game.world:line_of_sight({ 0, 24 }, { 48, 24 }))
end

CLAIMS["Spawn points and routes"] = function(game)
  local guard = game.world:agents()[1]
  assert.same({ "Ada", 3, 4, 90 }, { guard.name, guard.position.x, guard.position.y, guard.heading })
end

function CLAIMS.OBJ(game)
  local hit = game.world:raycast({ 0, 1, 12 }, { 1, 0, 0 })
  assert.same({ 40, "building" }, { hit.distance, hit.obstacle.layer })
end

function CLAIMS.Heightmaps(game)
  expect.vector({ 1000, 600, 1000 }, game.world:ground_at({ 1000, 0, 1000 }).point, 1e-9)
  assert.is_nil(game.world:ground_at { 1001, 0, 1000 })
end

local function needs_nothing()
  return {}
end

return { claims = CLAIMS, files = FILES, needs = needs_nothing }
