-- The script that host.c runs: a thief creeps toward a guard, whose senses come from the rule file.
local perception = require "perception"
local vec = perception.vec

local rules = assert(perception.load_rules((...)))
local world = perception.world()
local guard = world:add_agent { position = vec(0, 0), vision = rules.eyes, awareness = rules.wits }
local thief = world:add_agent { position = vec(20, 0), data = { crouching = true } }

guard:on("state", function(_, _, state)
  print(("%s at %.0f m"):format(state, thief.position.x))
end)

---@param dt number
return function(dt)
  thief.position = thief.position - vec(1.5, 0) * dt
  world:update(dt)
end
