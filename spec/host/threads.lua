-- Run by threads_host.c, on each of its threads. With --quick it plays only the start of each scene.
local is_quick = ... == "--quick"
local crowds = require "spec.host.crowd.run"
local perception = require "perception"
local pinned = require "spec.host.simulation.pinned"
local pinned_crowds = require "spec.host.crowd.pinned"
local scenes = require "spec.host.simulation.scenes"
local simulation = require "spec.host.simulation.run"

-- The simulation formats no text and makes no mistakes.
local guard = perception.world():add_agent { vision = { range = 1 } }
assert(tostring(guard.eye):find "0" and not pcall(guard.view, guard, { tolerence = 1 }))

for _, scene in ipairs(is_quick and scenes or {}) do
  scene.updates = scene.agents > 100 and 1 or scene.samples and 7 or 2 -- fog comes in the 4th, a reload in the 7th
end
local hash = simulation.run {}
assert(is_quick or hash == pinned, "the simulation's hash is not the pinned one")
assert(is_quick or crowds.run {} == pinned_crowds, "the crowds' hash is not the pinned one")
io.write(("a thread finished with the hash %s\n"):format(hash))
