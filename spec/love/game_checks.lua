-- Plays examples/love through its own callbacks, with a scripted keyboard.
local Round = require "round"
local check = require "check"
local perception = require "perception"
local shadows = require "shadows"

local near, red = check.near, check.red
local GUARD_RED, GEM_X, GEM_Y = 1, 28, 500

local game, keys = nil, {}
local new_round = Round.new
function Round.new(profiles)
  game = new_round(profiles)
  return game
end

function love.keyboard.isScancodeDown(key)
  return keys[key] or false
end

local function play(seconds, held)
  keys = held or {}
  for _ = 1, math.floor(seconds * 20 + 0.5) do
    love.update(1 / 20)
  end
end

-- Starts a round with the player, and the first guard facing along +x, at these places.
local function restart(player, guard)
  love.keypressed "r"
  game.player.position = player or game.player.position
  game.guards[1].position = guard or game.guards[1].position
  love.update(0)
  return game.player, game.guards[1]
end

local function check_moving()
  local player = restart()
  local x = player.position.x
  play(0.25, { right = true })
  near(x + 30, player.position.x)
  play(0.5, { left = true, lshift = true })
  near(x, player.position.x)
  play(1, { left = true })
  near(32 + 9, player.position.x, 6)
end

local function check_pixels()
  -- The pillar [480, 512] x [224, 320] stands in the guard's cone, and the player sees both its sides.
  local player, guard = restart({ 500, 400 }, { 400, 304 })
  guard:turn_toward { 600, 304 }
  game.guards[2].enabled = false
  love.update(0)
  assert(player:sees(guard) and not player:sees(game.guards[3]))
  local pixel = check.render(love.draw)
  near(GUARD_RED, red(pixel, 400, 304))
  assert(red(pixel, 460, 304) > 0.5, "in the flashlight's beam")
  assert(select(3, pixel(440, 334)) > select(3, pixel(430, 345)) + 0.08, "the cone is wider than the beam")
  assert(red(pixel, game.guards[3]:pose()) < 0.5, "a guard out of sight")
  love.keypressed "tab"
  assert(
    red(check.render(love.draw), 660, 48) > red(pixel, 660, 48) + 0.08,
    "the overlay shows the hidden guard's view"
  )
  love.keypressed "tab"
end

-- Each pixel's blue is compared with the picture when the guard sees nothing, to tell how often the cone covers it.
local function check_two_tones()
  local _, guard = restart({ 304, 120 }, { 304, 200 })
  guard.heading = 90
  love.update(0)
  local eyes, with_cone = guard.vision, check.render(love.draw)
  guard.vision = { range = 0 }
  local without = check.render(love.draw)
  guard.vision = eyes
  local function tone(y)
    local covered, bare = select(3, with_cone(304, y)), select(3, without(304, y))
    return (covered - bare) / (1 - bare)
  end
  -- The crate's far edge is 56 from the guard and 8 below its eye, so it hides a crouching eye up to 112 away.
  assert(not guard:can_see { 304, 306, 12 } and guard:can_see { 304, 318, 12 })
  near(1 - (1 - tone(306)) ^ 2, tone(318), 0.03)
  assert(tone(306) > 0.08)
end

-- The red of every light's colour is 1. A pixel that a shadow's edge crosses is a blend, and is left out.
local function check_light_map()
  restart()
  play(1)
  game.torches[1].enabled = false
  local pixel = check.render(function()
    love.graphics.clear(1, 1, 1)
    shadows.light(game.world)
  end)
  local function light_at(x, y)
    return game.world:light_at { x, y, game.player.eye_height }
  end
  local lit = 0
  for x = 34.5, 766, 5 do
    for y = 34.5, 446, 5 do
      local around = { light_at(x - 1, y - 1), light_at(x + 1, y - 1), light_at(x - 1, y + 1), light_at(x + 1, y + 1) }
      table.sort(around)
      if around[4] - around[1] < 0.03 then
        near(light_at(x, y), red(pixel, x, y), 4 / 255)
        lit = lit + (around[1] > game.world.ambient and 1 or 0)
      end
    end
  end
  assert(lit > 4000, lit)
end

local function check_torches()
  local player, guard = restart({ 272, 395 }, { 272, 290 })
  local torch = game.torches[2]
  game.guards[2].enabled = false
  guard.heading = 120 -- the player is in its cone, and out of its beam
  love.update(0)
  assert(guard:sees(player))
  near(0.12 + 0.95 * (1 - 27 / 145), red(check.render(love.draw), GEM_X, GEM_Y))
  love.keypressed "e"
  love.update(0)
  assert(not torch.enabled and guard:explain(player).reason == "too_dark")
  near(0.12, red(check.render(love.draw), GEM_X, GEM_Y))

  guard:turn_toward(player)
  assert(guard:explain(player).visible, "the flashlight finds the player")
  guard.position, guard.heading = { 297, 395 }, 0
  assert(guard:explain(player).zone == "touch")
  love.update(0)
  assert(torch.enabled, "the guard lights it again")

  player, guard = restart({ 272, 395 }, { 340, 368 })
  love.keypressed "e"
  love.update(0)
  assert(guard:memory(player).sense == "hearing", "it hisses")
  restart { 272, 420 }
  love.keypressed "e"
  assert(game.torches[2].enabled, "out of reach")
end

-- The wall [256, 288] x [0, 128] stands between the two, and the way round is past its end.
local function check_footsteps()
  local player, guard = restart({ 244, 102 }, { 304, 118 })
  guard.heading = 0
  for _ = 1, 12 do
    player.position, guard.position = { 244, 102 }, { 304, 118 }
    play(0.1, { down = true })
  end
  assert(guard:memory(player).sense == "hearing" and guard:memory(player).state ~= "unaware")
  play(1)
  near(0, guard:bearing { 288, 128 }, 1)
  assert(math.abs(guard:bearing(player)) > 15)
end

local function check_outcomes()
  local player, guard = restart({ 304, 268 }, { 304, 180 })
  guard.heading = 90
  assert(guard:can_see(player))
  play(0.05, { lshift = true })
  assert(not guard:can_see(player), "crouching behind a crate")
  restart { 300, 208 }
  play(2)
  assert(game.outcome == "caught")
  restart { 720, 130 }
  play(0.5, { up = true, lshift = true })
  play(0.1, { up = true })
  assert(game.outcome == "won")
end

local function check_whole_round()
  local function sneak(crouching)
    local player = restart()
    for _, stop in ipairs {
      { 80, 336 },
      { 240, 336 },
      { 240, 280 },
      { 400, 280 },
      { 400, 176 },
      { 560, 176 },
      { 560, 80 },
      { 720, 80 },
    } do
      for _ = 1, 100 do
        local way = perception.vec(stop) - player.position
        if way:length() >= 4 then
          game:update(1 / 20, way, crouching)
        end
      end
    end
    return game.outcome
  end
  assert(sneak(true) == "won" and sneak(false) == "caught")
end

local function check_quicksave()
  local function outlook()
    play(0.15)
    local guard = game.guards[1]
    return table.concat({ game:alarm_of(guard), guard.heading, game.guards[2].position.x, game.player.position.y }, " ")
  end
  restart { 300, 215 }
  game.torches[2].enabled = false
  play(0.4)
  love.keypressed "f5"
  local alarm, later = game:alarm_of(game.guards[1]), outlook()
  restart()
  love.keypressed "f9"
  assert(alarm > 0 and game:alarm_of(game.guards[1]) == alarm and game.guards[1]:sees(game.player))
  assert(not game.torches[2].enabled and outlook() == later)
end

local function check_replay()
  restart { 300, 215 }
  play(0.4)
  love.keypressed "f2"
  local page = assert(love.filesystem.read "replay.html")
  assert(page == game.recording:html() and page:find "<p>guard 1</p>" and page:find "<p>visible</p>")
end

local function check_reload()
  local path, text = love.filesystem.getSource() .. "/rules.lua", love.filesystem.read "rules.lua"
  local _, guard = restart { 240, 336 }
  local function save(old, new)
    check.write(path, (text:gsub(old, new)))
    play(0.3)
    local pixel, complaint = check.render(love.draw), false
    for x = 0, 799 do
      local r, g = pixel(x, 494)
      complaint = complaint or r > g + 0.3
    end
    local function blue(across)
      return (select(3, pixel(guard.position.x + 80, guard.position.y + across)))
    end
    return blue(55) > blue(75) + 0.05, complaint -- just inside the cone, and just outside
  end
  assert(save("range = 200", "%0"))
  assert(not save("range = 200", "range = 60") and guard.vision.range == 60)
  local lit, complaint = save("range = 200", "rnage = 200")
  assert(complaint and not lit, "a mistake is shown, and the old rules stay")
  lit, complaint = save("range = 200", "%0")
  assert(lit and not complaint)
end

return function(load_game)
  load_game()
  check.that("the player walks, crouches and stops at walls", check_moving)
  check.that("the game draws cones, and hides what the player cannot see", check_pixels)
  check.that("a cone is paler where a crate hides whoever crouches", check_two_tones)
  check.that("the light map is what light_at gives", check_light_map)
  check.that("a torch that is put out hides the player, until a guard lights it", check_torches)
  check.that("footsteps turn a guard toward the end of the wall that they came around", check_footsteps)
  check.that("crates hide, guards catch and the gold wins", check_outcomes)
  check.that("the level can be won by sneaking, and not by running the same way", check_whole_round)
  check.that("a quicksave brings back a guard who has the player in sight", check_quicksave)
  check.that("F2 writes a replay of the round", check_replay)
  check.that("saving the rule file changes the guards", check_reload)

  -- The scene of the screenshot, once the notice about the replay has gone.
  restart()
  play(10, {})
  restart()
  play(0.7, { up = true })
  play(2, { right = true })
  play(1.2, { up = true, lshift = true })
  keys = { lshift = true }
end
