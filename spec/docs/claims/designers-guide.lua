-- What the designer's guide says of each recipe.
local assert = require "luassert"
local awareness_fixture = require "spec.support.awareness_fixture"
local expect = require "spec.support.expect"
local support = require "spec.files.support"

local function sees(game)
  game.world:update(0.1)
  return game.guard:sees(game.player)
end

local function assert_strength(expected, game)
  assert.near(expected, game.guard:explain(game.player).strength, 1e-9)
end

local function rewrite_rules(reading, old, new)
  support.write(reading.folder .. "/rules.lua", (reading.page.files["rules.lua"]:gsub(old, new)))
end

local CLAIMS = {}

CLAIMS["The rule file"] = function(game, reading)
  reading.run "The game"
  assert_strength(0.75, game)
  game.player.position = { 20, 0 }
  assert_strength(0.5, game)
end

CLAIMS["The game"] = function(game)
  awareness_fixture.run(game.world, 2, 60)
  assert.equal("alerted", game.guard:memory(game.player).state)
  assert.same({}, game.world:check())
end

function CLAIMS.Crouching(game, reading)
  game.crouch(true)
  assert.equal("crate", game.guard:explain(game.player).obstacle.name)
  game.crouch(false)
  assert.is_true(sees(game))
  game.crouch(true)
  game.player.position = { 0.5, 0 }
  assert.is_false(sees(game))
  rewrite_rules(reading, "far_gain", reading.page.text:match "has `(vertical_fov = .-)`" .. ", far_gain")
  assert(game.reload())
  assert.is_true(sees(game))
end

CLAIMS["Lamps and shadows"] = function(game, reading)
  assert.is_true(sees(game))
  game.torch.enabled = false
  assert_strength(0.075, game)
  assert.equal("too_dark", game.guard:explain(game.player).reason)
  assert.equal(0.1, game.light_gem())
  game.flashlight.enabled = true
  assert.is_true(sees(game))
  game.flashlight.enabled = false
  rewrite_rules(reading, "far_gain", "dark_gain = 1, far_gain")
  assert(game.reload())
  assert_strength(0.75, game)
end

CLAIMS["Your engine's own light"] = function(game, reading)
  game.set_dark(true)
  assert_strength(0.3, game)
  assert.is_true(sees(game))
  game.player.data.crouching = true
  assert_strength(0.15, game)
  assert.is_false(sees(game))
  game.player.position = { 0.5, 0 }
  assert.is_false(sees(game))
  local zone = reading.page.text:match "add `(zones = .-)` to `eyes`"
  rewrite_rules(reading, "far_gain", zone .. ", far_gain")
  assert(game.reload())
  assert.is_true(sees(game))
end

function CLAIMS.Bushes(game)
  game.plant(4, 0)
  assert_strength(0.3, game)
  assert.is_true(sees(game))
  game.plant(10, 0)
  assert.is_false(sees(game))
end

function CLAIMS.Smoke(game)
  assert_strength(0.75 / 8, game)
  assert.is_false(sees(game))
  game.smoke.position = { 5, 2.8 }
  assert.is_true(sees(game))
  game.smoke.position, game.smoke.opacity = { 5, 0 }, 0.1
  assert.is_true(sees(game))
end

function CLAIMS.Doors(game)
  assert.is_false(sees(game))
  game.open_door(90)
  assert.is_true(sees(game))
  game.open_door(0)
  game.door.enabled = false
  assert.is_true(sees(game))
end

CLAIMS["One-way mirrors and ledges"] = function(game)
  assert.equal(game.mirror, game.guard:explain(game.player).obstacle)
  assert.is_true(game.world:line_of_sight(game.player.eye, game.guard.eye))
  game.mirror.blocks_from = "left"
  assert.is_true(sees(game))
end

function CLAIMS.Disguises(game)
  assert.is_false(sees(game))
  game.player.position = { 3, 0 }
  assert.is_true(sees(game))
end

function CLAIMS.Cameras(game, reading)
  reading.run "Disguises"
  for time, is_seen in pairs { [0] = true, [1.5] = false, [3.1] = true } do
    game.sweep(time)
    game.world:update(0.1)
    assert.equal(is_seen, game.camera:sees(game.player))
  end
end

CLAIMS["Safe places"] = function(game)
  for x, is_safe in pairs { [3.6] = true, [5.2] = true, [5.3] = false, [15] = false } do
    assert.equal(is_safe, game.is_safe { x, 0 })
    assert.equal(not is_safe, game.watched_ground():contains { x, 0 })
  end
end

function CLAIMS.Alarms(game)
  game.guard.heading = 180
  game.sweep(0)
  awareness_fixture.run(game.world, 1, 10)
  assert.is_nil(game.guard:memory(game.player))
  awareness_fixture.run(game.world, 1.5, 10)
  assert.equal("alerted", game.guard:memory(game.player).state)
  expect.vector({ 10, 0 }, game.guard:memory(game.player).position)
end

function CLAIMS.Noises(game)
  game.guard.heading = 180
  game.footstep()
  game.throw_stone { 0, -8 }
  game.throw_stone { 0, 8 } -- behind the wall
  game.world:update(0.1)
  local memories = game.guard:memories()
  assert.equal(2, #memories)
  expect.vector({ 0, -8 }, memories[1].position)
  assert.equal(0.1, game.guard:memory(game.player).level)
end

CLAIMS["Sound through doorways"] = function(game)
  local function hears_step()
    game.world:noise(game.step)
    game.world:update(0)
    return game.guard:memory(game.player) ~= nil
  end
  assert.is_false(hears_step())
  assert.equal("muffled", game.guard:explain_noise(game.step).reason)
  game.open_hut(true)
  assert.is_true(hears_step())
  assert.near(math.deg(math.atan(0.5)), game.guard.heading, 1e-9)
end

CLAIMS["Colleagues' footsteps"] = function(game)
  game.guard.heading = 90
  game.walk(game.colleague)
  game.walk(game.player)
  game.world:update(0)
  assert.is_nil(game.guard:memory(game.colleague))
  assert.equal("hearing", game.guard:memory(game.player).sense)
end

function CLAIMS.Shouts(game)
  awareness_fixture.run(game.world, 1, 10)
  assert.is_nil(game.sentry:memory(game.player))
  awareness_fixture.run(game.world, 1.5, 10)
  assert.equal("alerted", game.sentry:memory(game.player).state)
  expect.vector({ 10, 0 }, game.sentry:memory(game.player).position)
end

function CLAIMS.Searching(game)
  assert.is_nil(game.place_to_search())
  for y = 0, 2 do
    game.player.position = { 10, y }
    game.world:update(1)
  end
  game.player.position = { 10, 9 }
  game.world:update(3)
  expect.vector({ 10, 4 }, game.place_to_search(), 1e-9)
  game.world:update(5)
  assert.is_nil(game.place_to_search())
end

CLAIMS["Dead bodies"] = function(game, reading)
  reading.run "Searching"
  game.player:remove() -- so that the corpse is older than the thief, and wins a tie
  local corpse = game.leave_corpse { 6, 1 }
  local thief = game.world:add_agent { layer = "player", position = { 10, 0 }, eye_height = 1.7 }
  game.guard:alert(thief)
  for _ = 1, 30 do
    game.world:update(0.1)
    expect.vector({ 10, 0 }, game.place_to_search())
  end
  assert.is_false(corpse.enabled)
  game.guard:forget(thief)
  thief:remove()
  expect.vector({ 6, 1 }, game.place_to_search())
  game.world:update(8)
  assert.is_nil(game.place_to_search())
end

CLAIMS["A target that flickers"] = function(game)
  local seen = {}
  for index, visibility in ipairs { 0.2, 1, 0.2, 0.1, 0.2 } do
    game.player.visibility = visibility
    seen[index] = sees(game)
  end
  assert.same({ false, true, true, false, false }, seen)
end

CLAIMS["Saving and loading suspicion"] = function(game, reading)
  game.world:update(1)
  local saved = game.save_game()
  reading.run "The game" -- a new world
  game.player.position = { -9, 0 }
  game.load_game(saved)
  local memory = game.guard:memory(game.player)
  assert.same({ 0.5, "suspicious", true }, { memory.level, memory.state, game.guard:sees(game.player) })
  expect.vector({ 10, 0 }, game.player.position)
end

CLAIMS["Tuning while the game runs"] = function(game, reading)
  rewrite_rules(reading, "far_gain", "fargain")
  game.tune()
  assert.matches("^rules.lua:4: .*'far_gain'", reading.printed[1])
  assert.is_true(sees(game))
  rewrite_rules(reading, '"player"', '"palyer"')
  game.tune()
  assert.is_false(sees(game))
  assert.equal(tostring(game.guard:explain(game.player)), reading.printed[3])
  assert.matches("palyer", reading.printed[4])
end

local NEEDS = { ["The rule file"] = {}, ["The game"] = {}, Alarms = { "The game", "Cameras" } }

-- Each recipe adds to the game on its own.
local function needs(heading)
  return NEEDS[heading] or { "The game" }
end

return { claims = CLAIMS, needs = needs }
