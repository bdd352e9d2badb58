-- A plot that saves and loads knowledge. The saved text goes into the hash, so every host must write the same, and load
-- what the others wrote.
local agents = require "spec.host.simulation.agents"
local fixture_world = require "spec.save.fixture_world"

local function load_fixture(stage)
  local world, guard = fixture_world()
  stage:record("fixture", world:load_knowledge((require "spec.save.version_1")))
  world:update(0.25)
  stage:record("fixture's memories", guard:memories(), guard:visible_targets())
end

return function(stage)
  local dice, world = stage.dice, stage.world
  for update in stage:updates() do
    local listed = world:agents()
    listed[dice:whole(1, #listed)] = false
    local saved = world:save_knowledge(listed)
    stage:record("save", saved, world:save_knowledge())
    world:update(0.125, update % 3 == 0 and 5 or nil)
    agents.move(stage)
    agents.change(stage)
    agents.disturb(stage)
    if update % 2 == 0 then
      stage:record("load", world:load_knowledge(saved, listed))
      stage:ask_on_the_side()
    end
  end
  load_fixture(stage)
end
