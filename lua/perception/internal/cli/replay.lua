-- Records a scene as a game would, and gives its page the scene's title and routes.
local core = require "perception.core"

local replay = {}

-- A scene with no more pairs of agents than this, over all its steps, explains even those that are out of range.
local MOST_LOOKS_TO_WATCH_ALL = 500000

---@param scene perception.BuiltScene
---@return perception.Recording
function replay.record(scene)
  local agents = scene.world:agents()
  local is_small = #agents * (#agents - 1) * scene.duration * scene.rate <= MOST_LOOKS_TO_WATCH_ALL
  return scene.world:record { seconds = scene.duration + 1, watch = is_small and agents or nil }
end

---@param scene perception.BuiltScene
---@param recording perception.Recording
---@return string
function replay.page(scene, recording)
  local second, routes = core.private.y_is_up(scene.world) and "z" or "y", {}
  for number, actor in ipairs(scene.actors) do
    local stops = {}
    for index, stop in ipairs(actor.route and actor.route.stops or {}) do
      stops[index] = ("%.10g,%.10g"):format(stop.point.x, stop.point[second])
    end
    stops[#stops + 1] = actor.route and actor.route.loop and stops[1] or nil
    routes[number] = "[" .. table.concat(stops, ",") .. "]"
  end
  return core.private.scene_page(recording, scene.title, "[" .. table.concat(routes, ",") .. "]")
end

return replay
