-- Tells how far a long run has got. A short one stays silent.
local progress = {}

local SECONDS_BETWEEN_REPORTS = 2

---@param duration number of the scene
---@param clock fun(): number real seconds
---@param write fun(line: string)
---@return fun(time: number)
function progress.reporter(duration, clock, write)
  local last = clock()
  return function(time)
    local now = clock()
    if now - last >= SECONDS_BETWEEN_REPORTS and time < duration then
      last = now
      write(("played %.0f of %g s (%d%%)"):format(time, duration, math.floor(100 * time / duration)))
    end
  end
end

return progress
