-- A view needs a finite range. These stand in for an agent's own view where its range has no limit, for drawing.
local view_heading = require "perception.internal.view_heading"

local agent_view = {}

agent_view.LONGEST_RANGE = 1e12

---@param agent perception.Agent
---@return perception.Obstacle[] obstacles that it sees through: its `ignore` and its `body`
function agent_view.ignored(agent)
  local ignore = agent.ignore
  local obstacles = type(ignore) == "table" and ignore or { ignore } -- a list reads as a copy
  obstacles[#obstacles + 1] = agent.body
  return obstacles --[[@as perception.Obstacle[] ]]
end

---What a level cone of this size would show the agent.
---@param world perception.World
---@param agent perception.Agent with vision
---@param range number
---@param fov number?
---@param y_is_up? boolean
---@return perception.View
function agent_view.cut_off(world, agent, range, fov, y_is_up)
  return world:view {
    origin = agent.eye,
    heading = view_heading(agent, y_is_up),
    range = range,
    fov = fov,
    blocked_by = agent.vision.blocked_by or nil,
    ignore = agent_view.ignored(agent),
  }
end

return agent_view
