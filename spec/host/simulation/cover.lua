-- A plot in which most solids are smoke and most walls are one-way, under a few lights.
local agents = require "spec.host.simulation.agents"
local obstacles = require "spec.host.simulation.obstacles"
local queries = require "spec.host.simulation.queries"

local function change_cover(stage)
  local dice = stage.dice
  for _, obstacle in ipairs(stage.world:obstacles()) do
    if obstacle.kind == "wall" then
      obstacle.blocks_from = dice:maybe(0.8, dice:pick { "left", "right" })
    elseif obstacle.kind ~= "mesh" and dice:chance(0.7) then
      obstacle.opacity, obstacle.opacity_depth = dice:real(0, 1), dice:maybe(0.9, dice:length())
    end
    stage:record("cover", obstacle.opacity_depth, obstacle.blocks_from)
    stage:ask_on_the_side()
  end
end

return function(stage)
  local dice, world, size = stage.dice, stage.world, stage.scene.size
  for _ = 1, stage.scene.obstacles / 3 do
    local points = { 0, 0, dice:length(), dice:offset(), dice:offset(), size }
    world:add_wall { name = stage:name "mirror", position = dice:place(), points = points, blocks_from = "left" }
  end
  for _ = 1, 3 do
    world:add_light { position = dice:place(), range = dice:range(), brightness = 0.4 }
  end
  world.ambient = 0.25
  local fog = queries.new_fog(stage, dice)
  for _ in stage:updates() do
    change_cover(stage)
    world:update(0.125)
    for _ = 1, stage.scene.agents / 2 do
      queries.lines(stage, dice)
      queries.sightings(stage, dice)
      stage:record("light at", world:light_at(dice:place()))
    end
    queries.views(stage, dice)
    queries.fog(stage, dice, fog)
    obstacles.change(stage)
    agents.move(stage)
  end
end
