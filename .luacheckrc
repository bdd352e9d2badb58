-- Only what every supported Lua has.
std = "min"
max_line_length = 120
codes = true

files["spec"] = { std = "+busted" }

-- What a scene or rule file is given.
local designer =
  { read_globals = { "vision", "hearing", "awareness", "wall", "box", "circle", "tiles", "agent", "light", "at" } }
files["examples/stealth"] = designer
files["spec/page/large_scene.lua"] = designer
files["examples/love/rules.lua"] = designer
files["examples/embed/rules.lua"] = designer

files["lua/perception/love.lua"] = { read_globals = { "love" } }
files["lua/perception/internal/love"] = { read_globals = { "love" } }
files["spec/host/luanti"] = { read_globals = { "minetest" } }
files["spec/host/without_require.lua"] = { std = "luajit" }
files["examples/love"] = { globals = { "love" } }
files["spec/love"] = { globals = { "love" } }
files["bench/love"] = { globals = { "love" } }
files["bench/lib/love_loop.lua"] = { read_globals = { "love" } }

-- Declarations have no bodies to use their arguments.
files["lua/perception/types"] = { unused_args = false }
