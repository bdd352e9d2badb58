-- Runs the checks inside LÖVE, then lets the game's own loop draw a frame and saves it.
local check = require "check"

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

require "game_main"
local load_game = love.load

function love.load(arguments)
  require "cone_checks"
  require "drawing_checks"
  require "physics_checks"
  require "manual_checks"
  require "game_checks"(load_game)
  print(("%d checks passed, %d failed"):format(check.passed, check.failed))
  love.graphics.captureScreenshot(function(pixels)
    check.write(arguments[1], pixels:encode("png"):getString())
    love.event.quit(check.failed == 0 and 0 or 1)
  end)
end
