-- Shades what has been drawn so far. Each shape is an exact view, so a shadow is crisp and really hides you.
local perception_love = require "perception.love"

local shadows = {}

-- A shader for a square around a light. It falls off as `light_at` does.
local FALLOFF = [[
uniform float brightness;
uniform float far_gain;
vec4 effect(vec4 color, Image unused, vec2 uv, vec2 pixel) {
  float level = brightness * mix(1.0, far_gain, length(2.0 * uv - 1.0));
  return vec4(color.rgb * min(level, 1.0), 1.0);
}
]]
local MOONLIGHT, FLAME, BEAM = { 1, 1.25, 2 }, { 1, 0.68, 0.36 }, { 1, 1, 0.9 }
local OUT_OF_SIGHT = { 0.55, 0.55, 0.62 }

local canvas ---@type love.Canvas?
local shader ---@type love.Shader?
local square ---@type love.Image?
local mesh ---@type love.Mesh?
local view ---@type perception.View?

---Limits drawing to a view. Shading the mesh itself would leave sparkles along its thinnest triangles.
---@param source perception.Agent|perception.Light
---@param target_height? number
function shadows.clip_to_view(source, target_height)
  view = source:view { into = view, target_height = target_height }
  mesh = perception_love.view_mesh(view, mesh)
  love.graphics.stencil(function()
    love.graphics.draw(mesh)
  end)
  love.graphics.setStencilTest("equal", 1)
end

---Multiplies the screen by what `paint` draws.
---@param paint fun()
local function multiply_by(paint)
  canvas = canvas or love.graphics.newCanvas(love.graphics.getWidth(), love.graphics.getHeight(), { msaa = 4 })
  love.graphics.push "all"
  love.graphics.setCanvas { canvas, stencil = true }
  paint()
  love.graphics.pop()

  love.graphics.push "all"
  love.graphics.origin() -- the canvas was painted through the camera already
  love.graphics.setColor(1, 1, 1)
  love.graphics.setBlendMode("multiply", "premultiplied")
  love.graphics.draw(canvas)
  love.graphics.pop()
end

---Leaves each pixel as bright as the light that falls there.
---@param world perception.World
function shadows.light(world)
  shader = shader or love.graphics.newShader(FALLOFF)
  square = square or love.graphics.newImage(love.image.newImageData(1, 1))
  multiply_by(function()
    love.graphics.clear(MOONLIGHT[1] * world.ambient, MOONLIGHT[2] * world.ambient, MOONLIGHT[3] * world.ambient, 1)
    love.graphics.setBlendMode "add"
    love.graphics.setShader(shader)
    for _, light in ipairs(world:lights()) do
      shader:send("brightness", light.brightness)
      shader:send("far_gain", light.far_gain)
      love.graphics.setColor(light.follows and BEAM or FLAME)
      shadows.clip_to_view(light) -- empty while the light is off
      love.graphics.draw(square, light.position.x, light.position.y, 0, 2 * light.range, 2 * light.range, 0.5, 0.5)
    end
  end)
end

---Dims what an agent cannot see.
---@param agent perception.Agent
function shadows.sight(agent)
  multiply_by(function()
    love.graphics.clear(OUT_OF_SIGHT[1], OUT_OF_SIGHT[2], OUT_OF_SIGHT[3], 1)
    love.graphics.setColor(1, 1, 1)
    shadows.clip_to_view(agent)
    love.graphics.origin()
    love.graphics.rectangle("fill", 0, 0, love.graphics.getDimensions())
  end)
end

return shadows
