-- A small world for specs about awareness: as spec.support.sight_fixture, with a guard who also hears and remembers.
local sight_fixture = require "spec.support.sight_fixture"

local awareness_fixture = {}

-- Returns the world, the guard, the thief, and a function that gives the changes of state since it was last called,
-- as in "unaware>suspicious suspicious>alerted".
function awareness_fixture.new(vision, awareness)
  local world, guard, thief = sight_fixture.new(vision)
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

function awareness_fixture.run(world, seconds, rate, budget)
  for _ = 1, math.floor(seconds * rate + 0.5) do
    world:update(1 / rate, budget)
  end
end

return awareness_fixture
