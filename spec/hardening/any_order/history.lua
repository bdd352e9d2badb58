-- Takes the world and the model back together, by `restore` or by `load_knowledge`, and compares the world with its
-- twin. Each function is called just after a checked update, when no event is waiting.
local PairedWorld = require "spec.support.paired_world"
local audit = require "spec.hardening.any_order.audit"
local copy_of = require "spec.support.copy_of"
local questions = require "spec.hardening.any_order.questions"
local twin = require "spec.hardening.any_order.twin"

local history = {}

-- Returns a function that puts back what each table of the model holds now.
local function keep_model(play)
  local paired, copies = play.paired, {}
  local function keep(list)
    copies[list] = copy_of(list)
  end
  keep(paired)
  keep(play.scene.is_body)
  for _, kind in ipairs { "agents", "obstacles", "lights" } do
    keep(paired[kind])
    keep(play.removed[kind])
    for _, record in ipairs(paired[kind]) do
      keep(record)
      for _, row in ipairs(record.cells or record.heights or {}) do
        keep(row)
      end
    end
  end
  return function()
    for list, copy in pairs(copies) do
      for key in pairs(list) do
        list[key] = nil
      end
      for key, value in pairs(copy) do
        list[key] = value
      end
    end
  end
end

local function memory_text(observer, target)
  local memory = observer:memory(target)
  return memory and audit.digest({ memory.level, memory.age, memory.sense, memory.position, memory.velocity }, 1)
end

local function note_moment(play)
  local world, agents = play.world, PairedWorld.handles(play.paired.agents)
  local moment = { snapshot = world:snapshot(), checksum = world:checksum(), saved = world:save_knowledge() }
  moment.agents, moment.restore_model = agents, keep_model(play)
  moment.seen, moment.memories = {}, {}
  for _, observer in ipairs(agents) do
    moment.seen[observer], moment.memories[observer] = copy_of(play.told[observer] or {}), {}
    for _, target in ipairs(agents) do
      moment.memories[observer][target] = memory_text(observer, target)
    end
  end
  return moment
end

-- Brings the record of events into step, and checks what those of the moment's agents that are left know.
local function expect_knowledge(play, moment)
  for _, observer in ipairs(moment.agents) do
    play.told[observer] = {}
    for _, target in ipairs(observer.removed and {} or moment.agents) do
      if not target.removed then
        local pair, memory = { observer, target }, observer.awareness and moment.memories[observer][target]
        play.told[observer][target] = moment.seen[observer][target]
        play.scene:check(observer:sees(target) == (moment.seen[observer][target] or false), "sees should be back", pair)
        play.scene:check(memory_text(observer, target) == memory, "the memory should be back", pair)
      end
    end
  end
end

local function restore(play, moment)
  play.world:restore(moment.snapshot)
  moment.restore_model()
  for observer in pairs(play.told) do
    play.told[observer] = nil
  end
  expect_knowledge(play, moment)
  play.scene:check(play.world:checksum() == moment.checksum, "the checksum should be back")
  audit.queries(play.scene)
end

local function forget_everything(side)
  local enabled = {}
  for i, agent in ipairs(side.agents) do
    enabled[i], agent.enabled = agent.enabled, false
    agent:forget()
  end
  side.world:update(1)
  for i, agent in ipairs(side.agents) do
    agent.enabled = enabled[i]
    agent:forget()
  end
  side.world:update(0, 0) -- sends the changes of state, and lets nobody look
end

-- The twin either loads what the world's agents know, or both start with no knowledge.
local function compare_with_twin(play)
  local played, fresh = twin.build(play)
  local function compare(list)
    play:count("answers of a twin", questions.compare(list, play.scene, played, fresh))
  end
  local moment = note_moment(play)
  compare(questions.ABOUT_THE_LEVEL)
  play.scene:check(play.world:checksum() == moment.checksum, "queries should leave the checksum alone")
  if play.random:chance(0.5) then
    assert(fresh.world:load_knowledge(moment.saved))
    compare(questions.ABOUT_KNOWLEDGE)
  else
    forget_everything(played)
  end
  compare(questions.ABOUT_AN_UPDATE)
  compare(questions.ABOUT_KNOWLEDGE)
  compare(questions.ABOUT_THE_LEVEL)
  play.scene:check(play.world:checksum() ~= moment.checksum, "an update should change the checksum")
  restore(play, moment)
end

function history.take_a_turn(play)
  local random, moments = play.random, play.moments
  local luck, old = random:real(0, 1), random:pick(moments)
  if not old or luck < 0.25 then
    moments[math.min(#moments + 1, random:whole(1, 3))] = note_moment(play)
  elseif luck < 0.45 then
    play:count("restores")
    restore(play, old)
  elseif luck < 0.65 then
    play:count("loads")
    assert(play.world:load_knowledge(old.saved, old.agents))
    expect_knowledge(play, old)
  else
    compare_with_twin(play)
  end
end

return history
