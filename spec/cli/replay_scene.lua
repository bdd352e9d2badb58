-- What replay_driver.js expects to find. The walker is at (10, time - 2), and the crate hides it from 1 s to 3 s.
local NAME = "</script><b>&"

return {
  version = 1,
  title = NAME,
  duration = 6,
  obstacles = { box { name = "crate", position = { 5.5, 0 }, size = { 1, 1 } } },
  agents = {
    agent { name = "sleeper", position = { 0, 4 }, heading = 180, vision = { range = 20, fov = 60 } },
    agent { name = "guard", vision = { range = 20, fov = 90 }, awareness = { fill_time = 2 } },
    agent { name = NAME, route = { speed = 1, { 10, -2 }, { 10, 4 } } },
  },
  actions = {
    at(2, function(scene)
      scene:noise { position = { 3, 3 }, range = 2 }
    end),
  },
}
