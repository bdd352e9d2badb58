-- Checks arguments that are objects, the module's or LÖVE's.
local fields = require "perception.internal.fields"

local expect = {}

---@param value any
---@param class string as in "agent"
function expect.own(value, class)
  if getmetatable(value) ~= "perception." .. class then
    fields.fail("'%s' must be a perception %s, not %s", class, class, fields.describe(value))
  end
end

---@param value any
---@param name string the argument's
---@param class string as in "Mesh"
function expect.love(value, name, class)
  local meta = type(value) == "userdata" and getmetatable(value)
  if not (type(meta) == "table" and meta.typeOf and value:typeOf(class)) then
    fields.fail("'%s' must be a LÖVE %s, not %s", name, class, fields.describe(value))
  end
end

---A world does not tell its axes, but only "screen" puts an agent's ahead and right where LÖVE draws them.
---@param agent perception.Agent
function expect.screen_axes(agent)
  local heading, x, y, z = agent.heading, agent.eye:unpack()
  local cos, sin = math.cos(math.rad(heading % 360)), math.sin(math.rad(heading % 360))
  local ahead, right = agent:bearing { x + cos, y + sin, z }, agent:bearing { x - sin, y + cos, z }
  if math.abs(ahead) > 1 or math.abs(right - 90) > 1 then
    fields.fail 'the world must have the "screen" axes, as LÖVE has'
  end
end

return expect
