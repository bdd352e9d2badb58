-- A plot that moves a scene's agents through groups, and asks for nearest targets and for heights.
local agents = require "spec.host.simulation.agents"

local SPARE_SLOTS = 6

local function move(stage, group)
  local dice, poses = stage.dice, {}
  for slot = 1, #group do
    local place = dice:place()
    poses[4 * slot - 3], poses[4 * slot - 2], poses[4 * slot - 1] = place[1], place[2], place[3]
    poses[4 * slot] = dice:pick { dice:heading(), dice:heading(), 45 * dice:whole(1, 16), dice:heading() * 1e8 }
  end
  group:set_poses(poses)
end

local function swap_slots(stage, group)
  local first, second = stage.dice:whole(1, #group), stage.dice:whole(1, #group)
  local one, other = group:get(first), group:get(second)
  group:set(first, nil)
  group:set(second, one)
  group:set(first, other)
end

local function ask(stage, group)
  local dice = stage.dice
  stage:record("nearest targets", group:nearest_targets())
  for slot = 1, #group do
    local agent = group:get(slot)
    if agent then
      stage:record("slot", agent, agent.forward, agent:pose())
      stage:record("nearest target", agent:nearest_target())
    end
  end
  for _ = 1, 20 do
    local place = dice:place()
    local layers, limit = dice:maybe(0.5, dice:layers()), dice:maybe(0.5, dice:height())
    local height = stage.world:height_at(place[1], place[dice.y_is_up and 3 or 2], layers, limit)
    stage:record(height and "height" or "no height", height)
  end
end

return function(stage)
  local world = stage.world
  local listed, group = world:group(stage.agents), world:group(#stage.agents + SPARE_SLOTS)
  for slot, agent in ipairs(stage.agents) do
    group:set(slot, agent)
  end
  listed:pointer()
  for update in stage:updates() do
    for slot = 1, #listed do
      listed:set(slot, listed:get(slot)) -- copies the agent's pose into the buffer
    end
    move(stage, group)
    world:update(0.125)
    agents.change(stage)
    swap_slots(stage, group)
    stage:ask_on_the_side(true)
    if update % 3 == 0 then
      listed:set_poses() -- back to where they began this update
    end
    ask(stage, group)
  end
end
