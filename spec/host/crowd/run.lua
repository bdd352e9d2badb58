-- The second pinned simulation: crowds large enough to reach every path that depends on size. Like the first, it uses
-- no `^`, no libm function that rounds, and no order of `pairs`.
local Crowd = require "spec.host.crowd.crowd"
local Digest = require "spec.host.simulation.digest"
local scenes = require "spec.host.crowd.scenes"

local crowds = {}

-- Takes the options of spec/host/simulation/run.lua. Returns the hash, and by the name of each scene, how many events
-- and calls of a rule it had of each kind.
function crowds.run(options)
  local whole, totals = Digest.new(), {}
  for seed, scene in ipairs(scenes) do
    local digest = Digest.new(options.on_line)
    local crowd = Crowd.new(scene, seed, digest, options.side_queries)
    crowd.recording = options.recorded and crowd.world:record { watch = { crowd.agents[1], crowd.agents[2] } }
    crowd:play()
    totals[scene.name] = crowd.totals
    whole:record(scene.name, digest:hash())
    if options.on_section then
      options.on_section(digest:hash(), scene.name)
    end
  end
  return whole:hash(), totals
end

return crowds
