-- Takes a stage back to the start of an earlier update, as a networked game would: the world by a snapshot, and the
-- script's own state by hand.
local Random = require "spec.support.random"
local copy_of = require "spec.support.copy_of"

local Rollback = {}
Rollback.__index = Rollback

local MOST_UPDATES_BACK, CHANCE = 8, 0.25

function Rollback.new(stage, seed)
  return setmetatable({ stage = stage, random = Random.new(seed), saved = {}, furthest = 0 }, Rollback)
end

function Rollback:save(slot)
  local stage, fogs = self.stage, {}
  for index, fog in ipairs(stage.fogs) do
    fogs[index] = fog:bytes()
  end
  self.saved[slot] = {
    world = stage.world:snapshot(self.saved[slot] and self.saved[slot].world),
    fogs = fogs,
    digest = copy_of(stage.digest),
    dice = stage.dice.state,
    named = stage.named,
    agents = copy_of(stage.agents),
    obstacles = copy_of(stage.obstacles),
    edition = stage.edition,
    is_meddling = stage.stop_meddling ~= nil,
  }
end

function Rollback:load(slot)
  local stage, saved = self.stage, self.saved[slot]
  stage.world:restore(saved.world)
  stage.digest.first, stage.digest.second = saved.digest.first, saved.digest.second
  stage.dice.state, stage.named = saved.dice, saved.named
  stage.agents, stage.obstacles = copy_of(saved.agents), copy_of(saved.obstacles)
  -- A restore leaves alone fogs, what profiles hold, and the handlers.
  for index, bytes in ipairs(saved.fogs) do
    stage.fogs[index]:load(bytes)
  end
  if stage.edition ~= saved.edition then
    stage.edition = saved.edition - 1
    assert(stage.profiles.reload())
  end
  if saved.is_meddling and not stage.stop_meddling then
    stage:start_meddling()
  end
end

-- Call at the start of each update, and after the last. Returns the number of the update to play instead.
function Rollback:choose(update)
  self:save(update % (MOST_UPDATES_BACK + 1))
  local is_new = update > self.furthest
  self.furthest = math.max(self.furthest, update)
  if is_new and update > 1 and (update > self.stage.scene.updates or self.random:chance(CHANCE)) then
    update = update - self.random:whole(1, math.min(MOST_UPDATES_BACK, update - 1))
    self:load(update % (MOST_UPDATES_BACK + 1))
  end
  return update
end

return Rollback
