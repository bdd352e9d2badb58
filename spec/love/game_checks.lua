-- Plays examples/love through its own callbacks, with a scripted keyboard.
local Round = require "round"
local check = require "check"

local near, red = check.near, check.red
local FLOOR_RED, GUARD_RED = 0.16, 1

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
  assert(red(pixel, 460, 304) > 0.5, "inside the cone")
  near(FLOOR_RED, red(pixel, 440, 370))
  near(FLOOR_RED, red(pixel, 560, 300))
  near(0, red(pixel, game.guards[3]:pose()))
  love.keypressed "tab"
  assert(red(check.render(love.draw), 660, 48) > 0.1, "the overlay shows the hidden guard's view")
  love.keypressed "tab"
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
    return red(pixel, guard.position.x + 100, guard.position.y) > 0.3, complaint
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
  check.that("crates hide, guards catch and the gold wins", check_outcomes)
  check.that("saving the rule file changes the guards", check_reload)

  -- The scene of the screenshot.
  restart()
  play(0.7, { up = true })
  play(2, { right = true })
  play(1.2, { up = true, lshift = true })
  keys = { lshift = true }
end
