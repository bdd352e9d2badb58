-- Hashes what a failed call must leave as it was. It makes no query, since one would settle the world's indexes.
local Digest = require "spec.host.simulation.digest"

local MOST_DESCRIBED = 30

local function describe_agent(digest, agent)
  digest:record("body", agent.name, agent.eye, agent.forward, agent.sight_points, agent.radius, agent.body)
  digest:record("part", agent.layer, agent.team, agent.enabled, agent.removed, agent.visibility)
  digest:record("senses", agent.vision and agent.vision.range, not agent.hearing, not agent.awareness)
  digest:record("mind", agent:visible_targets(), agent:memories())
end

local function describe_obstacle(digest, obstacle)
  digest:record("place", obstacle.name, obstacle.position, obstacle.heading, obstacle.size, obstacle.radius)
  digest:record("part", obstacle.height, obstacle.layer, obstacle.enabled, obstacle.opacity, obstacle.removed)
  digest:record("cover", obstacle.opacity_depth, obstacle.blocks_from)
end

local function describe_light(digest, light)
  digest:record("light", light.name, light.position, light.forward, light.range, light.blocked_by, light.follows)
end

local function describe_some(digest, list, describe)
  digest:record("count", #list)
  for index = 1, #list, math.ceil((#list + 1) / MOST_DESCRIBED) do
    describe(digest, list[index])
  end
end

local describers = {
  ["perception.agent"] = describe_agent,
  ["perception.obstacle"] = describe_obstacle,
  ["perception.light"] = describe_light,
  ["perception.group"] = function(digest, group)
    for slot = 1, #group do
      digest:record("slot", group:get(slot))
    end
  end,
  ["perception.fog"] = function(digest, fog)
    digest:record("fog", fog:bytes())
  end,
}

-- `subject` is the call's first argument.
return function(world, subject)
  local digest, describe = Digest.new(), describers[getmetatable(subject) or ""]
  if describe then
    describe(digest, subject)
  end
  describe_some(digest, world:agents(), describe_agent)
  describe_some(digest, world:obstacles(), describe_obstacle)
  describe_some(digest, world:lights(), describe_light)
  digest:record("ambient", world.ambient)
  digest:record("checksum", pcall(world.checksum, world)) -- an error inside a handler
  return digest:hash()
end
