-- Usage: lua spec/hardening/any_order/main.lua FIRST_SEED LAST_SEED
-- Names each call before making it, so that the last such line tells where a crash happened. Ends with its counts.
local Play = require "spec.hardening.any_order.play"
local collector = require "spec.support.collector"
local memory = require "spec.support.memory"

local STEPS, STEPS_ONCE_COLLECTED, STEPS_ONCE_FINALIZED = 300, 24, 4

local counts = {}
io.stdout:setvbuf("line")

for seed = tonumber(arg[1]), tonumber(arg[2]) do
  local step = 0
  local function announce(name)
    step = step + 1
    print(("seed %d, step %d: %s"):format(seed, step, name))
  end

  local play = collector.revive(function()
    local play = Play.new(seed, counts, announce)
    for _ = 1, STEPS do
      play:step()
    end
    return play
  end)
  play.is_abandoned = true -- the world's finalizer will run between two of these calls, or in the middle of one
  for left = STEPS_ONCE_COLLECTED, 1, -1 do
    if left == STEPS_ONCE_FINALIZED then
      memory.collect()
    end
    play:step()
  end
  local _, message = pcall(play.world.agents, play.world)
  assert(
    tostring(message):find "garbage%-collected" or tostring(message):find "closed",
    "its finalizer should have run"
  )
  collector.restart()
end

for what, count in pairs(counts) do
  print(("count of %s: %d"):format(what, count))
end
