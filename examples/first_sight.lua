local perception = require "perception"
local vec = perception.vec

local world = perception.world()
world:add_box { position = vec(150, 0), size = vec(20, 80) }

local guard = world:add_agent { name = "guard", position = vec(0, 0), vision = { range = 300, fov = 90 } }
local player = world:add_agent { name = "player", position = vec(200, 0) }
guard:on("enter", function(_, target)
  print("spotted " .. target.name)
end)

world:update(1 / 60) -- the box hides the player
player.position = vec(200, 100)
world:update(1 / 60) --> spotted player
