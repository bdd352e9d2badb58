-- Records small games, and writes their pages for the browser's checks.
-- Usage: games.lua FOLDER
package.path = package.path .. ";./?.lua"
local Game = require "spec.support.rollback_game"
local Random = require "spec.support.random"
local perception = require "perception"

local folder = assert(arg[1])

local function write(name, text)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(text))
  file:close()
end

-- `play` gets a world with a guard at the origin, who looks at a thief 10 away. One more update follows it.
local function game(name, play)
  local world = perception.world()
  local guard = world:add_agent { name = "guard", vision = { range = 20, fov = 60 } }
  local thief = world:add_agent { name = "thief", position = { 10, 0 } }
  local recording = world:record { seconds = 10 }
  play(world, guard, thief, recording)
  world:update(1)
  write(name .. ".html", recording:html())
end

write("empty.html", perception.world():record():html())

game("decoy", function(world, guard)
  guard.vision = { range = 20, max_targets = 1 }
  world:add_agent { name = "decoy", position = { 5, 1 } }
end)

game("interval", function(world, guard, thief)
  guard.vision = { range = 20, fov = 60, interval = 2 }
  for step = 0, 2 do
    thief.position = { 5, 10 * (step - 1) }
    world:update(math.min(step, 1))
  end
end)

game("fickle", function(world, guard)
  local calls = 0
  local function rule()
    calls = calls + 1
    return calls == 1
  end
  guard.vision = { range = 20, rule = rule }
  world:update(1)
end)

for name, team in pairs { allies = "guards", ["no-teams"] = false } do
  game(name, function(world, guard, thief)
    guard.team, thief.position = team or nil, { -10, 0 }
    for number = 1, 29 do
      world:add_agent { team = guard.team, position = { 5, number / 20 }, vision = guard.vision }
    end
  end)
end

game("restore", function(world)
  local gate = world:add_wall { name = "gate", points = { 5, -1, 5, 1 } }
  world:update(1)
  local snapshot = world:snapshot()
  gate.name = "broken gate"
  gate:remove()
  world:update(1)
  local saved = world:save_knowledge()
  world:restore(snapshot)
  world:update(1)
  assert(world:load_knowledge(saved))
end)

game("window", function(world, _, _, recording)
  for step = 1, 100 do
    local crate = world:add_box { name = "crate " .. step, position = { 5, 0 }, size = { 1, 1 } }
    recording:log("step " .. step)
    if step < 100 then
      world:update(1)
      crate:remove()
      collectgarbage()
    end
  end
end)

game("markup", function(world, guard, _, recording)
  guard.name = '</template></script><b id="x">&amp;%t"\195\169'
  world:add_wall { name = guard.name, points = { 5, -1, 5, 1 } }
  recording:log(guard.name)
end)

game("blocked", function(world)
  world:add_wall { points = { 7, 5, 7, 7 } }
  world:add_wall { points = { 5, -4, 5, 4 } }
end)

game("sound", function(world, guard, thief)
  guard.vision, guard.hearing = nil, { around = "default" }
  world:add_wall { points = { 5, -9, 5, 4 } }
  world:noise { source = thief, range = 30 }
end)

game("lamp", function(world, guard)
  world.ambient, guard.vision = 0.1, { range = 20, fov = 10, min_strength = 0.2 }
  world:add_wall { points = { 6, -1, 14, -1 } }
  local lamp = world:add_light { position = { 10, 1.5 }, range = 6 }
  world:update(1)
  lamp.enabled = false
end)

game("tiles", function(world, guard)
  guard.position = { 9, 9 }
  local tiles = world:add_tiles { cells = { "#." } }
  world:update(1)
  local snapshot = world:snapshot()
  tiles:set(1, 1, false)
  tiles:set(2, 1, true)
  world:update(1)
  world:restore(snapshot)
end)

game("wanderer", function(world, _, thief)
  world:add_terrain { position = { 0, 0, -9 }, heights = { { 0, 0, 0 }, { 0, 8, 0 }, { 0, 0, 0 } }, cell_size = 8 }
  thief.name = "a wanderer with a very long name"
  world:update(1)
  thief.position = { 300, 0 }
end)

game("suspicion", function(world, guard)
  guard.awareness = { fill_time = 10, states = { suspicious = 0.1, alerted = 1 } }
  for _ = 1, 90 do
    world:update(0.1)
  end
end)

-- Each look that the next update can take. A card must show those that are sure to be taken and kept.
local function list_looks(world, lines)
  for _, observer in ipairs(world:agents()) do
    for _, target in ipairs(world:agents()) do
      local why, vision = observer:explain(target), observer.vision
      local is_sure = why.reason ~= "filtered"
        and why.reason ~= "out_of_range"
        and (vision.interval or 0) == 0
        and not (why.visible and vision.max_targets == 1)
      lines[#lines + 1] = ("%s %s %s\n"):format(why.reason, is_sure and "must" or "may", tostring(why))
    end
  end
end

local function picky_rule(_, target)
  return target.team ~= "red" and (target.team == "blue" and 0.1 or 1)
end

for seed = 1, 3 do
  local played, random, lines = Game.new(seed), Random.new(seed), {}
  local world = played.world
  local picky = perception.vision { range = 14, fov = 150, min_strength = 0.3, rule = picky_rule }
  played.visions[#played.visions + 1] = picky
  world:agents()[1].vision = picky
  local recording = world:record { seconds = 1000 }
  local snapshot, saved = world:snapshot(), world:save_knowledge()
  for step = 1, 160 do
    played:play(1000 * seed + step)
    if random:chance(0.1) then
      world:restore(snapshot)
    elseif random:chance(0.1) then
      snapshot, saved = world:snapshot(), world:save_knowledge()
    elseif random:chance(0.1) then
      world:load_knowledge(saved) -- refused if the number of agents has changed
    end
    if step % 8 == 0 then
      lines[#lines + 1] = "update\n"
      list_looks(world, lines)
      recording:log "explained"
      local ok, message = pcall(world.update, world, 0.1)
      assert(ok or message:find "the handler's own error", message)
      collectgarbage()
    end
  end
  write(("random-%d.html"):format(seed), recording:html())
  write(("random-%d.txt"):format(seed), table.concat(lines))
end
