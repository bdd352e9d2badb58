-- Plays twenty seconds of a strategy game. Prints why buildings may or may not stand, and who is revealed and hidden.
-- Then draws what each alliance sees, and where one more building would fit.
-- Usage, from the project's folder: lua examples/rts/main.lua [picture.svg]

local level = require "examples.rts.level"
local picture = require "examples.rts.picture"

local TICKS, TICKS_PER_SECOND = 200, 10

local game = level.load(function(name, is_built, report)
  if is_built then
    print(("The %s is built"):format(name))
  elseif report.reason == "collision" then
    print(("The %s is refused: the %s is in the way"):format(name, report.obstacle.name))
  elseif report.reason == "no_ground" then
    print(("The %s is refused: it hangs off the map"):format(name))
  else -- "slope", in degrees, or "step"
    print(("The %s is refused: its %s is %.1f"):format(name, report.reason, report[report.reason]))
  end
end)

local time = 0

local function announce(verb)
  return function(unit, alliance)
    if unit.name then
      print(("%4.1f s  %s %s the %s"):format(time, alliance, verb, unit.name))
    end
  end
end

game.world:on("reveal", announce "spots")
game.world:on("hide", announce "loses")

for tick = 1, TICKS do
  time = tick / TICKS_PER_SECOND
  game:tick(1 / TICKS_PER_SECOND)
end

for slot, unit in ipairs(game.units) do
  local enemy = game.nearest_enemies[slot]
  if enemy and unit.name and unit.data.kind ~= "radar" then
    print(("The nearest enemy of the %s is a %s"):format(unit.name, enemy.data.kind))
  end
end

local path = arg[1] or "rts.svg"
local file = assert(io.open(path, "w"))
assert(file:write(picture.draw(game)))
assert(file:close())
print("Drew the fog and the building sites in " .. path)
