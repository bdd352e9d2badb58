-- One scripted simulation that uses every feature of the core, and hashes all its events and numbers. The script itself
-- must give the same on every host, so it uses no `^`, no libm function that rounds, and no order of `pairs`.
local Digest = require "spec.host.simulation.digest"
local Stage = require "spec.host.simulation.stage"
local scenes = require "spec.host.simulation.scenes"

local simulation = {}

-- Returns the hash, and how many records there were of each kind. The options, all optional:
--   side_queries  whether to make extra queries, which are not recorded
--   rollbacks     whether to go back a few updates now and then, and play them again
--   recorded      whether each world has a recording on
--   on_section    gets the hash and the name of each scene
--   on_line       gets each record as text
function simulation.run(options)
  local whole, counts = Digest.new(), {}
  for seed, scene in ipairs(scenes) do
    local digest = Digest.new(options.on_line)
    digest.counts = counts
    Stage.new(scene, seed, digest, options):play()
    whole:record(scene.name, digest:hash())
    if options.on_section then
      options.on_section(digest:hash(), scene.name)
    end
  end
  return whole:hash(), counts
end

return simulation
