local perception = require "perception"
local reference_data = require "spec.support.reference_data"
local space = require "spec.support.space"

local RANGE, FOV, VIEW_RANGE = 1024, 90, 40000
local world_of = reference_data.world_of

-- clear[i][j], for both orders of each pair.
local function clear_pairs(level)
  local clear = {}
  for i in ipairs(level.monsters) do
    clear[i] = {}
  end
  for i, later in ipairs(level.clear) do
    for _, j in ipairs(later) do
      clear[i][j], clear[j][i] = true, true
    end
  end
  return clear
end

local function in_cone(observer, target)
  local offset = { target[1] - observer[1], target[2] - observer[2], 0 }
  local distance = space.length(offset)
  return distance == 0
    or distance <= RANGE and space.angle(space.forward("z-up", observer[3]), offset) <= FOV / 2 + 1e-9
end

-- The first few ordered pairs of monsters for which `agrees` is false.
local function disagreements(level, agrees)
  local wrong = {}
  for i = 1, #level.monsters do
    for j = 1, #level.monsters do
      if i ~= j and not agrees(i, j) and #wrong < 10 then
        wrong[#wrong + 1] = i .. " to " .. j
      end
    end
  end
  return wrong
end

for _, name in ipairs { "e1m1", "e1m5", "e4m7" } do
  describe("Freedoom " .. name:upper(), function()
    local file = ("freedoom-%s.lua"):format(name)

    reference_data.it("has the known lines of sight between all monsters, both ways", file, function(level)
      local world, clear, places = world_of(level), clear_pairs(level), {}
      for i, monster in ipairs(level.monsters) do
        places[i] = perception.vec(monster[1], monster[2])
      end
      local wrong = disagreements(level, function(i, j)
        return world:line_of_sight(places[i], places[j]) == (clear[i][j] or false)
      end)
      assert.same({}, wrong)
    end)

    reference_data.it("has the known sightings after one update", file, function(level)
      local world, clear, agents, entered = world_of(level), clear_pairs(level), {}, 0
      for i, monster in ipairs(level.monsters) do
        agents[i] = world:add_agent {
          position = { monster[1], monster[2] },
          heading = monster[3],
          vision = { range = RANGE, fov = FOV },
        }
      end
      world:on("enter", function()
        entered = entered + 1
      end)
      world:update(1 / 35)
      local wrong = disagreements(level, function(i, j)
        return agents[i]:sees(agents[j]) == (clear[i][j] == true and in_cone(level.monsters[i], level.monsters[j]))
      end)
      assert.same({}, wrong)
      assert.equal(level.sightings, entered)
    end)

    reference_data.it("has the known area in view of each monster", file, function(level)
      local world, wrong = world_of(level), {}
      assert.equal(#level.monsters, #level.view_areas)
      for i, monster in ipairs(level.monsters) do
        local view = world:view { origin = { monster[1], monster[2] }, heading = monster[3], range = VIEW_RANGE }
        wrong[#wrong + 1] = reference_data.area_mismatch("monster " .. i, level.view_areas[i], view)
      end
      assert.same({}, wrong)
    end)
  end)
end
