local check = require "check"
local perception = require "perception"
local perception_love = require "perception.love"

local near, red = check.near, check.red

local function picture_of(drawable, scale)
  return check.render(function()
    love.graphics.draw(drawable, 0, 0, 0, scale)
  end)
end

check.that("a mesh covers the view, when refilled smaller, larger and empty", function()
  local world = perception.world()
  world:add_box { position = { 300, 200 }, size = { 20, 60 } }
  local function refill(mesh, x, fov)
    return perception_love.view_mesh(world:view { origin = { x, 200 }, range = 180, fov = fov }, mesh)
  end
  local mesh = refill(refill(nil, 200, 5), 200, 360)
  local pixel = picture_of(mesh)
  near(1, red(pixel, 280, 200))
  near(1, red(pixel, 100, 200))
  near(0, red(pixel, 330, 200))
  assert(refill(mesh, 200, 90) == mesh)
  pixel = picture_of(mesh)
  near(1, red(pixel, 280, 260))
  near(0, red(pixel, 100, 200))
  near(0, red(picture_of(refill(mesh, 300, 360)), 280, 260))
  check.raises("must be a LÖVE Mesh", perception_love.view_mesh, world:view { origin = { 0, 0 }, range = 1 }, world)
end)

check.that("a mesh at a target's height has the finite shadow of low cover", function()
  local world = perception.world()
  world:add_box { position = { 240, 200 }, size = { 20, 60, 10 } }
  local view = world:view { origin = { 200, 200 }, range = 180, height = 20, target_height = 0 }
  local pixel = picture_of(perception_love.view_mesh(view))
  near(1, red(pixel, 220, 200))
  near(0, red(pixel, 290, 200))
  near(1, red(pixel, 310, 200))
end)

check.that("the fog texture hides, dims and shows, the right way up", function()
  local world = perception.world()
  local scout = world:add_agent { team = "red", position = { 0.5, 0.5 }, vision = { range = 0.4 } }
  local fog = world:fog { team = "red", columns = 3, rows = 2 }
  fog:update()
  local image = perception_love.fog_texture(fog)
  scout.position = { 2.5, 1.5 }
  fog:update()
  assert(perception_love.fog_texture(fog, image) == image)
  local pixel = check.render(function()
    love.graphics.clear(1, 1, 1)
    love.graphics.draw(image)
  end)
  for cell, light in ipairs { 0.5, 0, 0, 0, 0, 1 } do
    near(light, red(pixel, (cell - 1) % 3, (cell - 1) / 3))
  end
  check.raises("not a Canvas", perception_love.fog_texture, fog, love.graphics.newCanvas(3, 2))
  local methods = getmetatable(image)
  local type_of = methods.typeOf
  function methods.typeOf(object, class) -- as in LÖVE 12, where an image is only a Texture
    return class ~= "Image" and type_of(object, class)
  end
  local refilled = pcall(perception_love.fog_texture, fog, image)
  methods.typeOf = type_of
  assert(refilled)
  check.raises("is 3 x 2 pixels", perception_love.fog_texture, world:fog { columns = 2, rows = 2 }, image)
end)

check.that("the overlay shows every kind of obstacle, views and sightings, and leaves the state alone", function()
  local world = perception.world()
  world:add_wall { position = { 20, 20 }, heading = 90, points = { 0, 0, 40, 0 } }
  world:add_polygon { points = { 40, 20, 80, 40, 40, 60 } }
  world:add_box { position = { 120, 40 }, size = { 40, 20 } }
  world:add_circle { position = { 180, 40 }, radius = 20 }
  world:add_sphere { position = { 240, 40 }, radius = 20 }
  world:add_tiles { position = { 280, 20 }, cells = { ".#" }, cell_size = 40 }
  world:add_terrain { position = { 380, 20 }, heights = { { 0, 0 }, { 0, 0 } }, cell_size = 40 }
  world:add_mesh { vertices = { 440, 20, 0, 480, 40, 0, 440, 60, 0 }, triangles = { 1, 2, 3 } }
  world:add_agent { name = "guard", position = { 100, 200 }, vision = { range = 150, fov = 60 }, awareness = {} }
  world:add_agent { position = { 200, 200 }, heading = 90, vision = { range = math.huge, fov = 20 } }
  world:update(0.1)
  local pixel = check.render(function()
    perception_love.draw_overlay(world)
    assert(love.graphics.getLineStyle() == "smooth" and select(3, love.graphics.getColor()) == 1)
  end)
  local function line_at(channel, x, y)
    return math.max(select(channel, pixel(x, y)), (select(channel, pixel(x - 1, y - 1))))
  end
  for _, x in ipairs { 20, 40, 100, 160, 220, 320, 380, 440 } do
    near(1, line_at(3, x, 40))
  end
  near(0, line_at(3, 280, 40))
  near(1, line_at(1, 150, 200))
  near(0.15, red(pixel, 200, 170))
  near(0.15, red(pixel, 200, 500))
  near(0, red(pixel, 50, 200))
end)

check.that("the overlay shows lights, their shadows, and the light on an agent", function()
  local world = perception.world()
  world:add_box { position = { 150, 100 }, size = { 20, 40 } }
  world:add_light { position = { 100, 100 }, range = 90 }
  world:add_light { position = { 400, 100 }, range = 90, enabled = false }
  local carrier = world:add_agent { position = { 100, 300 } }
  world:add_light { follows = carrier, range = math.huge, fov = 10 }
  local function draw()
    perception_love.draw_overlay(world)
  end
  local function ink_under_carrier(pixel)
    local sum = 0
    for x = 105, 160 do
      sum = sum + red(pixel, x, 326)
    end
    return sum
  end
  local pixel = check.render(draw)
  for _, case in ipairs { { 1, 100, 100 }, { 0.12, 50, 100 }, { 0, 175, 100 }, { 0.5, 400, 100 }, { 0, 350, 100 } } do
    near(case[1], red(pixel, case[2], case[3]))
  end
  near(0.12, red(pixel, 700, 300))
  assert(ink_under_carrier(pixel) == 0)
  world.ambient = 0.5
  assert(ink_under_carrier(check.render(draw)) > 1)
  carrier:remove()
  near(0, red(check.render(draw), 700, 300))
end)

check.that("the overlay shows the path of a noise that was heard", function()
  local world = perception.world()
  world:add_wall { points = { 200, 100.5, 200, 900 } }
  world:add_wall { points = { 300, 100.5, 300, 900 } }
  world:add_agent { position = { 400, 300 }, hearing = { around = "default" } }
  local function red_between_corners()
    return red(
      check.render(function()
        perception_love.draw_overlay(world)
      end),
      250,
      100
    )
  end
  near(0, red_between_corners())
  world:noise { position = { 100, 300 }, range = 600 }
  world:update(0)
  near(0.7, red_between_corners())
end)
