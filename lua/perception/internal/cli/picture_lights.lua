-- Draws a scene's darkness and lights. The floor is black, under a colour that is as opaque as the light is strong.
local agent_view = require "perception.internal.agent_view"
local light_view = require "perception.internal.light_view"
local markup = require "perception.internal.cli.markup"

local format = markup.format
local picture_lights = {}

---@param inner number the light's level at its own position
---@param outer number and at the rim
---@return string
local function gradient_stops(inner, outer)
  local function stop(offset, level)
    return format('<stop offset="%.3f" stop-opacity="%.3f"/>', offset, math.min(level, 1))
  end
  -- Light counts only up to 1, so the gradient bends where it passes that.
  local bend = (inner > 1) ~= (outer > 1) and stop((1 - inner) / (outer - inner), 1) or ""
  return stop(0, inner) .. bend .. stop(1, outer)
end

---@param world perception.World
---@param projection perception.Projection
---@param light perception.Light
---@param index integer
---@return string?
local function glow(world, projection, light, index)
  local x, y = projection:place(light.position)
  local past_the_picture = (math.abs(x) + math.abs(y) + projection.width + projection.height) / projection.scale
  local longest = math.min(2 * past_the_picture, agent_view.LONGEST_RANGE)
  local range = math.min(light.range, longest)
  local view = light_view.of(world, light, longest, range / 300)
  if not view then
    return nil
  end
  local outer = light.brightness * (1 + (light.far_gain - 1) * (range / light.range))
  local gradient = '<radialGradient id="light-%d" gradientUnits="userSpaceOnUse" cx="%.1f" cy="%.1f" r="%.1f">'
  return format('<g class="glow">' .. gradient, index, x, y, range * projection.scale)
    .. gradient_stops(light.brightness, outer)
    .. format('</radialGradient><path fill="url(#light-%d)" d="%s"/></g>', index, projection:path(view:polygon(), true))
end

---Draws nothing for a scene that has no use for light.
---@param add fun(svg: string)
---@param scene perception.BuiltScene
---@param projection perception.Projection
function picture_lights.floor(add, scene, projection)
  local world = scene.world
  if world.ambient == 1 and scene.file.content.ambient == nil then
    return
  end
  local size = 'width="100%" height="100%"'
  add(('<g><rect class="dark" %s/><rect class="ambient" %s opacity="%.3f"/></g>'):format(size, size, world.ambient))
  for index, light in ipairs(world:lights()) do
    local svg = glow(world, projection, light, index)
    if svg then
      add(svg)
    end
  end
end

---Marks each light that no agent carries.
---@param add fun(svg: string)
---@param world perception.World
---@param projection perception.Projection
function picture_lights.lamps(add, world, projection)
  for _, light in ipairs(world:lights()) do
    if not light.follows then
      local x, y = projection:place(light.position)
      local mark = '<path class="lamp%s" d="M%.1f %.1fm0-8 2 6 6 2-6 2-2 6-2-6-6-2 6-2z"><title>%s</title></path>'
      add(format(mark, light.enabled and "" or " out", x, y, light.name or "light"))
    end
  end
end

return picture_lights
