-- The paths of the noises that a world's agents have just heard, for the overlay.
local sound_path = require "perception.internal.sound_path"

local SECONDS, MOST_PATHS = 1, 64

---@alias perception.HeardPath { time: number, points: perception.Vec[] }
---@alias perception.HeardLog { asked_at: number, paths: perception.HeardPath[], is_listening: boolean? }

---Nothing in a log leads back to its world, so the world can be collected.
---@type table<perception.World, perception.HeardLog>
local logs = setmetatable({}, { __mode = "k" })

---Listens until the overlay has not been drawn for a while.
---@param world perception.World
---@param log perception.HeardLog
local function listen(world, log)
  local stop
  log.is_listening = true
  stop = world:on("hear", function(listener, noise)
    local now = love.timer.getTime()
    if now - log.asked_at > SECONDS then
      log.is_listening = false
      stop()
    elseif #log.paths < MOST_PATHS then
      log.paths[#log.paths + 1] = { time = now, points = sound_path(listener, noise) }
    end
  end)
end

---@param world perception.World
---@return perception.HeardPath[] paths of the last second, oldest first; none at the first call
return function(world)
  local log, now = logs[world] or { paths = {} }, love.timer.getTime()
  logs[world], log.asked_at = log, now
  if not log.is_listening then
    listen(world, log)
  end
  while log.paths[1] and now - log.paths[1].time > SECONDS do
    table.remove(log.paths, 1)
  end
  return log.paths
end
