-- Usage: resume.lua SEED MOMENT FILE
-- Loads a game of spec/save/game.lua from the knowledge in a file, and prints the rest of it.
local Game = require "spec.save.game"

local file = assert(io.open(arg[3], "rb"))
io.write(Game.resume(tonumber(arg[1]), tonumber(arg[2]), file:read "*a"):finish())
file:close()
