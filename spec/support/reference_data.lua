-- Real inputs with answers worked out by other means. They are not part of the project: PERCEPTION_DATA names
-- their folder, and PERCEPTION_REQUIRE_DATA turns their absence from a pending spec into a failure.
local busted = require "busted"
local outline = require "spec.support.outline"
local perception = require "perception"

local reference_data = {}

local FOLDER = os.getenv("PERCEPTION_DATA") or "../shared/data"

-- Declares a spec whose body is given the table that the data file returns, or what `load` makes of its path.
function reference_data.it(title, file_name, body, load)
  local path = FOLDER .. "/" .. file_name
  local file = io.open(path)
  local reason = path .. " is missing; set PERCEPTION_DATA to the folder of reference data"
  if file then
    file:close()
    busted.it(title, function()
      body(assert((load or dofile)(path)))
    end)
  elseif (os.getenv("PERCEPTION_REQUIRE_DATA") or "") ~= "" then
    busted.it(title, function()
      error(reason, 0)
    end)
  else
    busted.pending(title .. ": " .. reason)
  end
end

function reference_data.world_of(level)
  local world = perception.world { axes = "z-up" }
  for _, wall in ipairs(level.walls) do
    world:add_wall { points = wall }
  end
  return world
end

-- A sentence, unless both the view's area and that of its polygon are within 1e-7 of the known one.
function reference_data.area_mismatch(name, known, view)
  for _, area in ipairs { view:area(), outline.area(view:polygon()) } do
    local is_close = math.abs(area - known) <= 1e-7 * known
    if not is_close then
      return ("%s: %.12g, not %.12g"):format(name, area, known)
    end
  end
  return nil
end

return reference_data
