-- What a game's characters perceive: vision cones, lines of sight and who sees whom.
return require "perception.core"
