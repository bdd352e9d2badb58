-- Where a light shines, for the pictures and the LÖVE overlay.
local agent_view = require "perception.internal.agent_view"

local light_view = {}

---@param light perception.Light
---@return boolean
local function is_on(light)
  local carrier = light.follows
  return light.enabled and (not carrier or carrier.enabled and not carrier.removed)
end

---A view needs a finite range, so a light that reaches beyond `longest` is cut off there, and taken to be level.
---@param world perception.World
---@param light perception.Light
---@param longest number
---@param tolerance number? as a view's
---@return perception.View? view nil if the light is off
function light_view.of(world, light, longest, tolerance)
  if not is_on(light) or light.range == 0 or light.brightness == 0 then
    return nil
  elseif light.range <= longest then
    return light:view { tolerance = tolerance }
  end
  return world:view {
    origin = light.position,
    heading = light.heading,
    range = longest,
    fov = light.fov,
    blocked_by = light.blocked_by,
    ignore = light.follows and agent_view.ignored(light.follows),
    tolerance = tolerance,
  }
end

return light_view
