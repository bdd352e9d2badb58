-- Real inputs with answers worked out by other means. They are not part of the project: PERCEPTION_DATA names
-- their folder, and PERCEPTION_REQUIRE_DATA turns their absence from a pending spec into a failure.
local busted = require "busted"

local reference_data = {}

local FOLDER = os.getenv("PERCEPTION_DATA") or "../shared/data"

-- Declares a spec whose body is given the table that the data file returns.
function reference_data.it(title, file_name, body)
  local path = FOLDER .. "/" .. file_name
  local file = io.open(path)
  local reason = path .. " is missing; set PERCEPTION_DATA to the folder of reference data"
  if file then
    file:close()
    busted.it(title, function()
      body(dofile(path))
    end)
  elseif (os.getenv("PERCEPTION_REQUIRE_DATA") or "") ~= "" then
    busted.it(title, function()
      error(reason, 0)
    end)
  else
    busted.pending(title .. ": " .. reason)
  end
end

return reference_data
