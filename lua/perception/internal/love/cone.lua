-- Feeds scans to the cone shader.
local expect = require "perception.internal.love.expect"
local fields = require "perception.internal.fields"
local perception = require "perception"
local shader_source = require "perception.internal.love.cone_shader"
local view_heading = require "perception.internal.view_heading"

local cone = {}

local DEFAULTS = {
  color = { 1, 0.9, 0.4, 0.7 },
  rim_color = { 1, 0.5, 0.2, 0.2 },
  edge = 0.1,
  side_fade = 0,
  outside = 0.15,
}
local NO_OPTIONS = {}
local SCAN_REQUIRES = { "origin", "range" }
-- A little over a half turn, so that rounding in the shader's arctangent leaves no seam behind the eye.
local HALF_OF_FULL_CIRCLE = math.pi + 1e-4

local share = fields.between("a number from 0 to 1", 0, 1)
local color = {
  wanted = "{ red, green, blue[, alpha] }, each from 0 to 1",
  test = function(value)
    return type(value) == "table"
      and share.test(value[1])
      and share.test(value[2])
      and share.test(value[3])
      and share.test(value[4] or 1)
  end,
}
local point = {
  wanted = "a point",
  test = function(value)
    return (pcall(perception.vec, value))
  end,
}

---@param kinds table<string, perception.FieldKind>
---@return table<string, perception.FieldKind>
local function with_style(kinds)
  kinds.color, kinds.rim_color, kinds.edge, kinds.side_fade, kinds.outside = color, color, share, share, share
  return kinds
end

local AGENT_KINDS = with_style { zone = fields.string, rays = fields.positive, height = fields.number }
local SCAN_KINDS = with_style {
  origin = point,
  heading = fields.number,
  range = fields.between("a finite number from 0 to 1e12", 0, 1e12),
  fov = fields.between("a number of degrees from 0 to 360", 0, 360),
}

-- Made on first use, and shared by all cones.
local shader ---@type love.Shader?
local strips = {} ---@type table<integer, { pixels: love.ImageData, image: love.Image }> by number of rays
local scan_options = { into = {} }
local sent_color = {}

---Stores the distances in a texture of bytes, since not every graphics card has float textures.
---@param distances number[]
---@param range number
---@return love.Image
local function upload(distances, range)
  local rays = #distances
  if not strips[rays] then
    local most = love.graphics.getSystemLimits().texturesize
    if rays > most then
      fields.fail("the scan has %d rays, and this graphics card takes at most %d", rays, most)
    end
    local pixels = love.image.newImageData(rays, 1)
    strips[rays] = { pixels = pixels, image = love.graphics.newImage(pixels, { linear = true }) }
    strips[rays].image:setFilter("nearest", "nearest")
  end
  local strip = strips[rays]
  for ray = 1, rays do
    local distance = distances[ray]
    if not fields.number.test(distance) then
      fields.fail("'distances[%d]' must be a finite number, not %s", ray, fields.describe(distance))
    end
    local high, rest = math.modf(255 * (distance < 0 and 1 or math.min(distance / range, 1)))
    local middle, low = math.modf(255 * rest)
    strip.pixels:setPixel(ray - 1, 0, high / 255, middle / 255, low, 1)
  end
  strip.image:replacePixels(strip.pixels)
  return strip.image
end

---@param program love.Shader
---@param name string
---@param rgb number[]
---@param alpha number
local function send_color(program, name, rgb, alpha)
  sent_color[1], sent_color[2], sent_color[3], sent_color[4] = rgb[1], rgb[2], rgb[3], alpha
  program:sendColor(name, sent_color)
end

---@param distances number[]
---@param eye perception.Vec
---@param heading number
---@param range number
---@param fov number
---@param style perception.ConeStyle
local function draw(distances, eye, heading, range, fov, style)
  if range == 0 then
    return
  end
  local image, rays = upload(distances, range), #distances
  shader = shader or love.graphics.newShader(shader_source)
  local inner, rim = style.color or DEFAULTS.color, style.rim_color
  send_color(shader, "eye_color", inner, inner[4] or 1)
  local rim_alpha = rim and (rim[4] or 1) or DEFAULTS.rim_color[4] * (style.color and inner[4] or 1)
  send_color(shader, "rim_color", rim or style.color or DEFAULTS.rim_color, rim_alpha)
  shader:send("rays", rays)
  shader:send("half_fov", fov < 360 and math.rad(fov / 2) or HALF_OF_FULL_CIRCLE)
  shader:send("edge", style.edge or DEFAULTS.edge)
  shader:send("side_fade", fov < 360 and style.side_fade or DEFAULTS.side_fade)
  shader:send("outside", style.outside or DEFAULTS.outside)

  local previous = love.graphics.getShader()
  love.graphics.setShader(shader)
  love.graphics.draw(image, eye.x, eye.y, math.rad(heading % 360), 2 * range / rays, 2 * range, rays / 2, 0.5)
  love.graphics.setShader(previous)
end

---@param vision perception.Vision|perception.VisionFields
---@param name string? of a zone that the vision has
---@return number range
---@return number fov
local function extent_of_zone(vision, name)
  if name == "peripheral" and vision.peripheral_range > 0 then
    return vision.peripheral_range or 0, 360
  end
  for index, zone in ipairs(name and vision.zones or NO_OPTIONS) do
    if name == (zone.name or ("zone " .. index)) then
      return zone.range, zone.fov or 360
    end
  end
  return vision.range or 0, vision.fov or 360
end

---@param agent perception.Agent
---@param options? perception.DrawConeOptions
function cone.draw_agent(agent, options)
  options = options or NO_OPTIONS
  expect.own(agent, "agent")
  fields.check("options", options, AGENT_KINDS)
  if agent.removed or not agent.enabled then
    return
  end
  expect.screen_axes(agent)
  scan_options.zone, scan_options.rays, scan_options.height = options.zone, options.rays, options.height
  local distances = agent:scan(scan_options)
  local range, fov = extent_of_zone(assert(agent.vision), options.zone)
  draw(distances, agent.eye, view_heading(agent), range, fov, options)
end

---@param distances number[]
---@param options perception.DrawScanOptions
function cone.draw_scan(distances, options)
  if type(distances) ~= "table" or #distances == 0 then
    fields.fail("'distances' must be the list that scan returns, not %s", fields.describe(distances))
  end
  fields.check("options", options, SCAN_KINDS, SCAN_REQUIRES)
  draw(distances, perception.vec(options.origin), options.heading or 0, options.range, options.fov or 360, options)
end

return cone
