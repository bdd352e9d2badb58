-- Makes a level out of a fuzzer's bytes, and raises an error if a query of it gives a wrong answer.
local Draws = require "spec.fuzz.geometry.draws"
local Level = require "spec.fuzz.geometry.level"

-- Ground and lines come first, since the points that they hit become the others' eyes.
local CHECKS = {
  (require "spec.fuzz.geometry.ground"),
  (require "spec.fuzz.geometry.lines"),
  (require "spec.fuzz.geometry.views"),
  (require "spec.fuzz.geometry.senses"),
  (require "spec.fuzz.geometry.joints"),
}

return function(bytes)
  local level = Level.new(Draws.new(bytes))
  for _, check in ipairs(CHECKS) do
    check(level)
  end
end
