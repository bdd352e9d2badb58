local check = require "check"
local perception = require "perception"
local perception_love = require "perception.love"

local near, red = check.near, check.red
local X, Y, RANGE, OUTSIDE = 250.5, 250.5, 200, 0.25 -- the eye is at a pixel's centre
local WHITE = { 1, 1, 1, 1 }

-- With no gradient, a pixel's red is the shader's strength.
local function flat(options)
  for name, value in pairs { color = WHITE, rim_color = WHITE, edge = 0, outside = OUTSIDE } do
    options[name] = options[name] or value
  end
  return options
end

local function scan_picture(distances, options)
  options.origin, options.range = { X, Y }, RANGE
  return check.render(function()
    perception_love.draw_scan(distances, options)
  end)
end

local function cone_picture(agent, options)
  return check.render(function()
    perception_love.draw_cone(agent, options)
  end)
end

local function red_at(pixel, degrees, distance)
  return red(pixel, X + distance * math.cos(math.rad(degrees)), Y + distance * math.sin(math.rad(degrees)))
end

check.that("a cone is full inside, dim outside, and cut off behind a wall and past its range", function()
  local world = perception.world()
  world:add_wall { points = { X + 100, Y + 10, X + 100, Y + 80 } }
  local pixel = cone_picture(world:add_agent { position = { X, Y }, vision = { range = RANGE, fov = 90 } }, flat {})
  near(1, red_at(pixel, -20, 150))
  near(1, red(pixel, X + 98, Y + 40))
  near(0, red(pixel, X + 102, Y + 40))
  near(OUTSIDE, red_at(pixel, 50, 150))
  near(OUTSIDE, red_at(pixel, 180, 150))
  near(0, red_at(pixel, -20, 203))
end)

for _, case in ipairs { { 240, 256, 0 }, { 240, 7, 130 }, { 360, 256, 0 }, { 360, 5, -90 }, { 10, 1, 45 } } do
  local fov, rays, heading = case[1], case[2], case[3]
  check.that(("every pixel takes the right ray of %d at fov %d"):format(rays, fov), function()
    local distances, compared = {}, 0
    for ray = 1, rays do
      distances[ray] = ray % 5 == 3 and -1 or 40 + ray * 67 % 150
    end
    local pixel = scan_picture(distances, flat { fov = fov, heading = heading })
    for dx = -210, 210 do
      for dy = -210, 210 do
        local radius, bearing = math.sqrt(dx * dx + dy * dy), perception.heading { dx + 1e-9, dy } - heading
        local slice = (((bearing + 180) % 360 - 180) / fov + 0.5) * rays
        local hit = distances[math.floor(slice) + 1]
        local reach = hit and hit >= 0 and hit or RANGE
        local to_boundary = math.rad(math.abs((slice + 0.5) % 1 - 0.5) * fov / rays) * radius
        if to_boundary > 0.05 and math.abs(radius - reach) > 0.05 then
          near(radius > reach and 0 or hit and 1 or OUTSIDE, red(pixel, X + dx, Y + dy))
          compared = compared + 1
        end
      end
    end
    assert(compared > 150000, compared)
  end)
end

check.that("the first and last rays reach both edges of a cone of 240", function()
  local distances = {}
  for ray = 1, 256 do
    distances[ray] = 20
  end
  distances[1], distances[256] = 150, 190
  local pixel = scan_picture(distances, flat { fov = 240 })
  near(1, red_at(pixel, -119.5, 140))
  near(0, red_at(pixel, -119.5, 170))
  near(1, red_at(pixel, 119.5, 170))
  near(0, red_at(pixel, 119.5, 195))
  near(OUTSIDE, red_at(pixel, -120.5, 170))
  near(OUTSIDE, red_at(pixel, 120.5, 170))
end)

check.that("a pixel exactly on an edge takes that edge's ray or is outside, and a full circle has no seam", function()
  local pixel = scan_picture({ 50, -1 }, flat { fov = 180 })
  assert(red(pixel, X, Y + 100) > OUTSIDE - 0.01 and red(pixel, X, Y - 100) < OUTSIDE + 0.01)
  pixel = scan_picture({ -1 }, flat { side_fade = 0.5 })
  for dx = -190, 190 do
    near(1, red(pixel, X + dx, Y))
  end
  near(OUTSIDE, red(scan_picture({ -1 }, flat { fov = 0 }), X + 50, Y))
end)

check.that("the gradient, the edge and the side fade are even", function()
  local pixel = scan_picture({ -1 }, flat { color = { 1, 0, 0 }, rim_color = { 0, 0, 1 } })
  near(0.75, red(pixel, X + 50, Y))
  near(0.25, select(3, pixel(X + 50, Y)))
  pixel = scan_picture({ -1 }, flat { edge = 0.5 })
  near(1, red(pixel, X + 100, Y))
  near(0.5, red(pixel, X + 150, Y))
  pixel = scan_picture({ -1 }, flat { fov = 120, side_fade = 0.5 })
  near(1, red_at(pixel, 25, 100))
  near((1 + OUTSIDE) / 2, red(pixel, X + 100, Y - 100))
  pixel = scan_picture({ -1 }, { color = WHITE })
  near(0.6, red(pixel, X + 100, Y))
end)

check.that("cones of any range follow the camera, and two in a frame keep their own rays", function()
  for _, range in ipairs { 0.01, 1e6 } do
    local pixel = check.render(function()
      love.graphics.scale(100 / range)
      perception_love.draw_scan({ range / 2 }, flat { origin = { range, range }, range = range })
      perception_love.draw_scan({ -1 }, flat { origin = { 3 * range, range }, range = range })
      assert(love.graphics.getShader() == nil)
    end)
    near(1, red(pixel, 148, 100))
    near(0, red(pixel, 152, 100))
    near(1, red(pixel, 390, 100))
  end
end)

check.that("a zone has its own extent, and a disabled agent no cone", function()
  local vision =
    { range = RANGE, fov = 90, peripheral_range = 30, zones = { { name = "focus", range = 90, fov = 20 } } }
  local agent = perception.world():add_agent { position = { X, Y }, heading = 90, vision = vision }
  local pixel = cone_picture(agent, flat { zone = "focus" })
  near(1, red_at(pixel, 90, 80))
  near(OUTSIDE, red_at(pixel, 110, 80))
  near(0, red_at(pixel, 90, 100))
  near(1, red_at(cone_picture(agent, flat { zone = "peripheral" }), 270, 25))
  agent.enabled = false
  near(0, red_at(cone_picture(agent, flat {}), 90, 80))
end)

check.that("mistakes are named at the caller's line", function()
  local agent = perception.world():add_agent { vision = { range = 10 } }
  check.raises("did you mean 'color'", perception_love.draw_cone, agent, { colour = WHITE })
  check.raises("each from 0 to 1", perception_love.draw_cone, agent, { color = { 255, 0, 0 } })
  check.raises("'focus'", perception_love.draw_cone, agent, { zone = "focus" })
  check.raises("must be a perception agent", perception_love.draw_cone, {})
  check.raises("has no vision", perception_love.draw_cone, perception.world():add_agent {})
  check.raises("'range' is missing", perception_love.draw_scan, { 1 }, { origin = agent })
  check.raises("'distances[1]'", perception_love.draw_scan, { 0 / 0 }, { origin = agent, range = 1 })
  for _, axes in ipairs { "z-up", "y-up", "unity" } do
    for heading = 0, 315, 45 do
      local stranger = perception.world({ axes = axes }):add_agent { heading = heading, vision = { range = 1 } }
      check.raises('"screen" axes', perception_love.draw_cone, stranger)
    end
  end
end)
