local reference_data = require "spec.support.reference_data"
local sound = require "spec.support.model.sound"

local RANGE, NOISES = 640, 3

local function walls_near(level, place)
  local near = {}
  for _, wall in ipairs(level.walls) do
    local x, y = (wall[1] + wall[3]) / 2, (wall[2] + wall[4]) / 2
    local reach = RANGE + math.sqrt((wall[1] - x) ^ 2 + (wall[2] - y) ^ 2)
    near[#near + 1] = (x - place[1]) ^ 2 + (y - place[2]) ^ 2 <= reach ^ 2 and wall or nil
  end
  return near
end

for _, name in ipairs { "e1m1", "e1m5", "e4m7" } do
  local title = ("Freedoom %s has the path lengths of a plain search over all corners"):format(name:upper())
  reference_data.it(title, ("freedoom-%s.lua"):format(name), function(level)
    local world, places, bent = reference_data.world_of(level), {}, 0
    local lengths
    for _, things in ipairs { level.monsters, level.items } do
      for _, thing in ipairs(things) do
        local place = { thing[1], thing[2], 0 }
        places[#places + 1] = place
        world:add_agent({ position = place, hearing = { around = "default" } }):on("hear", function(_, noise)
          lengths[place], bent = noise.path_length, bent + (noise.path_length > noise.distance and 1 or 0)
        end)
      end
    end
    local function share_of(a, b)
      return world:line_of_sight(a, b) and 1 or 0
    end
    for number = 1, NOISES do
      local origin = places[math.floor(number * #places / NOISES)]
      local cost_to = sound.search(origin, sound.bends(walls_near(level, origin), 0, 1e-4), RANGE, share_of, function()
        return 1
      end)
      lengths = {}
      world:noise { position = origin, range = RANGE }
      world:update(0)
      for _, place in ipairs(places) do
        assert.near(cost_to(place) or -1, lengths[place] or -1, 1e-7)
      end
    end
    assert.is_true(bent > 10)
  end)
end
