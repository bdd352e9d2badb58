-- A small world for specs about awareness: as spec.support.stage, with a guard who also hears and remembers.
local stage = require "spec.support.stage"

local watch = {}

-- Returns the world, the guard, the thief, and a function that gives the changes of state since it was last called,
-- as in "unaware>suspicious suspicious>alerted".
function watch.new(vision, awareness)
  local world, guard, thief = stage.new(vision)
  guard.awareness, guard.hearing = awareness or {}, {}
  local changes = {}
  guard:on("state", function(_, _, new, old)
    changes[#changes + 1] = old .. ">" .. new
  end)
  local function take()
    local text = table.concat(changes, " ")
    changes = {}
    return text
  end
  return world, guard, thief, take
end

function watch.run(world, seconds, rate, budget)
  for _ = 1, math.floor(seconds * rate + 0.5) do
    world:update(1 / rate, budget)
  end
end

return watch
