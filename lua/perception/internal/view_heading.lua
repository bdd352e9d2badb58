-- The heading that an agent's views and scans are centred on. In a side view, `pitch` turns them away from `heading`.
local perception = require "perception"

---@param agent perception.Agent
---@param y_is_up? boolean in its world, which is then no side view
---@return number
return function(agent, y_is_up)
  if y_is_up or agent.pitch == 0 then
    return agent.heading
  end
  -- A pitch lifts `forward` out of the plane unless the world is a side view.
  local forward = agent.forward
  return forward.z == 0 and perception.heading(forward) or agent.heading
end
