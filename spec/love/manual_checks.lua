-- Runs the manual's examples that need LÖVE. The working directory is the checkout.
local check = require "check"
local pages = dofile "spec/docs/pages.lua"
local reader = dofile "spec/docs/reader.lua"

local red = check.red
local mouse = {}

function mouse.getPosition()
  return mouse.x, mouse.y
end

-- Plays the example for a second with the mouse at a place, and gives its last frame.
local function play(game, x, y)
  mouse.x, mouse.y = x, y
  for _ = 1, 10 do
    game.love.update(0.1)
  end
  return check.render(game.love.draw)
end

local function write_hills()
  local image = love.image.newImageData(3, 2)
  image:setPixel(2, 1, 1, 1, 1)
  image:encode("png", "hills.png")
end

local CLAIMS = { ["docs/getting-started.md"] = {}, ["docs/love.md"] = {}, ["docs/level-files.md"] = {} }

CLAIMS["docs/getting-started.md"]["In LÖVE"] = function(game)
  local pixel = play(game, 520, 280)
  assert(game.guard:explain(game.thief).obstacle.name == "crate")
  assert(red(pixel, 260, 240) > 0 and red(pixel, 460, 280) == 0, "the view is drawn, and the crate's shadow is not")
  play(game, 520, 400)
  assert(game.guard:sees(game.thief))
end

CLAIMS["docs/love.md"]["Add it to a game"] = function(game)
  local pixel = play(game, 250, 500)
  check.near(90, game.guard.heading)
  assert(red(pixel, 250, 400) > 2 * red(pixel, 250, 200), "the cone is brighter than the rest of the disc")
end

CLAIMS["docs/love.md"]["The cone shader"] = function(game)
  local pixel = check.render(game.love.draw)
  assert(red(pixel, 150, 100) > 2 * red(pixel, 50, 100) and red(pixel, 260, 100) == 0)
end

CLAIMS["docs/love.md"]["Views and fog"] = function(game)
  local pixel = check.render(game.love.draw)
  assert(red(pixel, 330, 300) == 1 and red(pixel, 450, 300) == 0, "the view is white up to the box")
  assert(game.fog:get(42, 38) == "visible" and game.fog:get(57, 38) == "hidden")
end

CLAIMS["docs/love.md"]["love.physics"] = function(game)
  love.physics.newFixture(game.body, love.physics.newCircleShape(20, 0, 5))
  local pane = love.physics.newFixture(love.physics.newBody(game.physics, 150, 100), love.physics.newCircleShape(9))
  assert(not game.guard:can_see { 200, 100 })
  pane:setUserData "glass"
  assert(game.guard:can_see { 200, 100 })
end

CLAIMS["docs/level-files.md"]["PNG and other images"] = function(game)
  check.near(50, game.world:ground_at({ 8, 4 }).point.z)
  check.near(0, game.world:ground_at({ 8, 0 }).point.z)
end

local NEEDS = {
  ["docs/level-files.md"] = function()
    return {}
  end,
}

-- Not the save directory itself, where a page's rules.lua would shadow the game's.
assert(love.filesystem.createDirectory "manual")
local folder = love.filesystem.getSaveDirectory() .. "/manual"

write_hills()
for _, page in ipairs(pages.all()) do
  reader.check_claims_apply(page, CLAIMS[page.path], true)
  for _, example in ipairs(page.examples) do
    if example.needs_love then
      check.that(("%s does what it says under: %s"):format(page.path, example.heading), function()
        -- Its own `love`, so that its callbacks do not replace the game's.
        local globals = { love = setmetatable({ mouse = mouse }, { __index = love }) }
        local notes = { globals = globals, claims = CLAIMS[page.path], needs = NEEDS[page.path] }
        reader.check(page, example, folder, notes)
      end)
    end
  end
end
