-- Saves a round as plain data, which any serialiser could write to a file. The game saves what it can set again itself,
-- and `perception` saves what the agents know.
local Round = require "round"
local perception = require "perception"

local quicksave = {}

---@class example.Save
---@field agents table[]
---@field torches boolean[] which are burning
---@field until_step number
---@field outcome? "caught"|"won"
---@field knowledge string

---@param round example.Round
---@return example.Save
function quicksave.save(round)
  local save = { agents = {}, torches = {}, until_step = round.until_step, outcome = round.outcome }
  for index, agent in ipairs(round.world:agents()) do
    local heard_from = agent.data.heard_from
    save.agents[index] = {
      position = { agent.position:unpack() },
      heading = agent.heading,
      next_stop = agent.data.next_stop,
      heard_from = heard_from and { heard_from:unpack() },
    }
  end
  for index, torch in ipairs(round.torches) do
    save.torches[index] = torch.enabled
  end
  save.knowledge = round.world:save_knowledge()
  return save
end

---@param save example.Save
---@param profiles table<string, any> from the rule file
---@return example.Round
function quicksave.load(save, profiles)
  local round = Round.new(profiles)
  round.until_step, round.outcome = save.until_step, save.outcome
  for index, agent in ipairs(round.world:agents()) do
    local saved = save.agents[index]
    agent.position, agent.heading = saved.position, saved.heading
    agent.data.next_stop = saved.next_stop
    agent.data.heard_from = saved.heard_from and perception.vec(saved.heard_from)
  end
  for index, torch in ipairs(round.torches) do
    torch.enabled = save.torches[index]
  end
  assert(round.world:load_knowledge(save.knowledge))
  return round
end

return quicksave
