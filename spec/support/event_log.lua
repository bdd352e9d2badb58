-- Records a world's events as text, such as "enter guard thief" or "hide thief red".
local event_log = {}

local function name_of(value)
  if type(value) == "number" then
    return ("%g"):format(value)
  end
  return (value == nil or type(value) == "string") and tostring(value) or value.name
end

-- Listens on a world or an agent. Returns a function that gives the events since it was last called.
function event_log.listen(source, events)
  local log = {}
  for _, event in ipairs(events or { "leave", "enter", "hide", "reveal" }) do
    source:on(event, function(first, second)
      log[#log + 1] = ("%s %s %s"):format(event, tostring(first.name), name_of(second))
    end)
  end
  return function()
    local taken = log
    log = {}
    return taken
  end
end

return event_log
