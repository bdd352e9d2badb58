-- Where an agent's eye and sight points are, and where it looks, from above and in a side view.
local space = require "spec.support.space"

local stance = {}

local function up_of(scene)
  return scene.side_view and { 0, scene.axes == "screen" and -1 or 1, 0 } or { 0, 0, 1 }
end

function stance.eye(scene, agent)
  return space.add(agent.position, space.scale(up_of(scene), agent.eye_height))
end

function stance.forward(scene, agent)
  local level, pitch, across = space.forward(scene.axes, agent.heading), math.rad(agent.pitch or 0), up_of(scene)
  if scene.side_view then -- whichever perpendicular points up the screen
    local perpendicular = { -level[2], level[1], 0 }
    across = space.scale(perpendicular, space.dot(perpendicular, across) > 0 and 1 or -1)
  end
  return space.add(space.scale(level, math.cos(pitch)), space.scale(across, math.sin(pitch)))
end

function stance.sight_places(scene, agent)
  local places = { stance.eye(scene, agent) }
  for i, offset in ipairs(agent.sight_points or {}) do
    local mirrored = { stance.forward(scene, agent)[1] < 0 and -offset[1] or offset[1], offset[2], offset[3] }
    places[i] = space.add(agent.position, scene.side_view and mirrored or space.turn(scene.axes, offset, agent.heading))
  end
  return places
end

return stance
