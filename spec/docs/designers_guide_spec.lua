local expect = require "spec.support.expect"
local perception = require "perception"
local watch = require "spec.support.watch"

-- The guide's code by heading, and the headings in order.
local function read_recipes()
  local file = assert(io.open("docs/designers-guide.md"))
  local text, recipes, headings = file:read("*a"), {}, {}
  file:close()
  for heading, code in text:gmatch("\n## ([^\n]+).-```lua\n(.-)```") do
    recipes[heading], headings[#headings + 1] = code, heading
  end
  assert.equal(#headings, select(2, text:gsub("```lua", "")))
  return recipes, headings
end

local RECIPES, HEADINGS = read_recipes()

local function run_recipe(game, heading)
  local setfenv = rawget(_G, "setfenv")
  if setfenv then
    setfenv(assert(rawget(_G, "loadstring")(RECIPES[heading], heading)), game)()
  else
    assert(load(RECIPES[heading], heading, "t", game))()
  end
end

-- The globals of a game made from the guide. Its rule file is `files["rules.lua"]`, and it prints to `printed`.
local function new_game()
  local game = setmetatable({ files = { ["rules.lua"] = RECIPES["The rule file"] }, printed = {} }, { __index = _G })
  local function read(path)
    return game.files[path]
  end
  local function load_rules(path)
    return perception.load_rules(path, { read = read })
  end
  function game.require(name)
    return setmetatable({ load_rules = load_rules }, { __index = require(name) })
  end
  function game.print(value)
    table.insert(game.printed, tostring(value))
  end
  run_recipe(game, "The game")
  return game
end

local function sees(game)
  game.world:update(0.1)
  return game.guard:sees(game.player)
end

local function assert_strength(expected, game)
  assert.near(expected, game.guard:explain(game.player).strength, 1e-9)
end

local EFFECTS = {}

EFFECTS["The rule file"] = function(game)
  assert_strength(0.75, game)
  game.player.position = { 20, 0 }
  assert_strength(0.5, game)
end

EFFECTS["The game"] = function(game)
  watch.run(game.world, 2, 60)
  assert.equal("alerted", game.guard:memory(game.player).state)
  assert.same({}, game.world:check())
end

function EFFECTS.Crouching(game)
  game.crouch(true)
  assert.equal("crate", game.guard:explain(game.player).obstacle.name)
  game.crouch(false)
  assert.is_true(sees(game))
end

function EFFECTS.Darkness(game)
  game.set_dark(true)
  assert_strength(0.3, game)
  assert.is_true(sees(game))
  game.player.data.crouching = true
  assert_strength(0.15, game)
  assert.is_false(sees(game))
  game.set_dark(false)
  assert.is_true(sees(game))
end

function EFFECTS.Bushes(game)
  game.plant(4, 0)
  assert_strength(0.3, game)
  assert.is_true(sees(game))
  game.plant(7, 0)
  assert.is_false(sees(game))
end

function EFFECTS.Disguises(game)
  assert.is_false(sees(game))
  game.player.position = { 3, 0 }
  assert.is_true(sees(game))
end

function EFFECTS.Cameras(game)
  run_recipe(game, "Disguises")
  for time, is_seen in pairs { [0] = true, [1.5] = false, [3.1] = true } do
    game.sweep(time)
    game.world:update(0.1)
    assert.equal(is_seen, game.camera:sees(game.player))
  end
end

function EFFECTS.Alarms(game)
  game.guard.heading = 180
  game.sweep(0)
  watch.run(game.world, 1, 10)
  assert.is_nil(game.guard:memory(game.player))
  watch.run(game.world, 1.5, 10)
  assert.equal("alerted", game.guard:memory(game.player).state)
  expect.vector({ 10, 0 }, game.guard:memory(game.player).position)
end

function EFFECTS.Noises(game)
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

function EFFECTS.Searching(game)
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

EFFECTS["Saving and loading suspicion"] = function(game)
  local later = new_game()
  run_recipe(later, "Saving and loading suspicion")
  later.player.position = { -9, 0 }
  game.world:update(1)
  later.load_suspicion(game.save_suspicion())
  local memory = later.guard:memory(later.player)
  assert.same({ 0.5, "suspicious" }, { memory.level, memory.state })
  expect.vector({ 10, 0 }, memory.position)
  later.load_suspicion(nil)
  assert.is_nil(later.save_suspicion())
end

EFFECTS["Tuning while the game runs"] = function(game)
  game.files["rules.lua"] = RECIPES["The rule file"]:gsub("far_gain", "fargain")
  game.tune()
  assert.matches("^rules.lua:3: .*'far_gain'", game.printed[1])
  assert.is_true(sees(game))
  game.files["rules.lua"] = RECIPES["The rule file"]:gsub('"player"', '"palyer"')
  game.tune()
  assert.is_false(sees(game))
  assert.equal(tostring(game.guard:explain(game.player)), game.printed[3])
  assert.matches("palyer", game.printed[4])
end

local NEEDS = { Alarms = "Cameras" }

describe("the designer's guide", function()
  for position, heading in ipairs(HEADINGS) do
    it("does what it says under: " .. heading, function()
      local game = new_game()
      if NEEDS[heading] then
        run_recipe(game, NEEDS[heading])
      end
      if position > 2 then -- every game starts with the first two
        run_recipe(game, heading)
      end
      EFFECTS[heading](game)
    end)
  end
end)
