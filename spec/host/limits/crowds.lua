-- Thousands of agents or walls in one place.
local perception = require "perception"

local vec = perception.vec

-- Gives the world and its agents, after some updates with every event listened to.
local function pile(count, fields, before_update)
  local world, agents = perception.world(), {}
  for _, event in ipairs { "enter", "leave", "reveal", "hide", "hear", "state" } do
    world:on(event, function() end)
  end
  for index = 1, count do
    agents[index] = world:add_agent(fields)
  end
  for _ = 1, 2 do
    if before_update then
      before_update(world, agents)
    end
    world:update(1)
  end
  return world, agents
end

local function disperse(world, agents)
  assert(#world:agents_within({ 0, 0 }, 0) == #agents)
  for _, agent in ipairs(agents) do
    agent:remove()
  end
  world:update(1)
  assert(#world:agents() == 0)
end

local function many_states()
  local states = {}
  for number = 1, 31 do
    states["state " .. number] = number / 31
  end
  return states
end

-- Everything that can be asked from `eye`, about obstacles around the origin that hide its far side.
local function question(world, eye)
  local agent = world:add_agent { position = eye, vision = { range = 1000 }, hearing = { muffle = { default = 0.9 } } }
  local target = world:add_agent { position = -eye }
  world:noise { source = target, range = 1000 }
  world:update(1)
  assert(not agent:sees(target) and world:raycast(eye, -eye))
  assert(not agent:view():contains(target) and not agent:view({ method = "rays" }):contains(target))
  assert(#agent:scan() == 256)
  assert(not world:can_place { position = { 0, 0 }, radius = 50 })
  world:fog({ position = { -100, -100 }, cell_size = 10, columns = 20, rows = 20 }):update()
  world:check()
  for _, obstacle in ipairs(world:obstacles()) do
    obstacle:remove()
  end
  assert(agent:can_see(target))
end

return function(case)
  local EYES, NEAREST = perception.vision { range = 10 }, perception.vision { range = 10, max_targets = 8 }

  case("2,000 agents on one spot", function()
    local world, agents = pile(2000, { vision = EYES })
    assert(#agents[1]:visible_targets() == 1999 and #agents[2]:seen_by() == 1999)
    disperse(world, agents)
  end)

  case("5,000 agents on one spot, with max_targets and awareness", function()
    local world, agents = pile(5000, { vision = NEAREST, awareness = {} })
    assert(#agents[1]:memories() == 8)
    disperse(world, agents)
  end)

  case("50,000 allies on one spot", function()
    local world, agents = pile(50000, { vision = EYES, team = "red" })
    assert(#agents[1]:visible_targets() == 0)
    disperse(world, agents)
  end)

  case("2,000 agents on one spot, with awareness", function()
    local world, agents = pile(2000, { vision = EYES, awareness = {} })
    assert(#agents[1]:memories() == 1999)
    disperse(world, agents)
  end, { seconds = 60, megabytes = 3000 })

  case("1,000 agents on one spot, of which one has 31 states", function()
    local world, agents = pile(1000, { vision = EYES, awareness = {} }, function(_, all)
      all[1].awareness = { states = many_states() }
    end)
    assert(agents[1]:memory(agents[2]).state == "state 31")
    disperse(world, agents)
  end)

  case("300 agents on one spot, each with 31 states", function()
    local world, agents = pile(300, { vision = EYES, awareness = { states = many_states() } })
    assert(agents[1]:memory(agents[2]).state == "state 31")
    disperse(world, agents)
  end)

  case("3,000 listeners on one spot, with 100 noises", function()
    local world, agents = pile(3000, { hearing = { muffle = { wall = 0.5 } }, awareness = {} }, function(here, all)
      for index = 1, 100 do
        here:noise { source = all[index], range = math.huge }
      end
    end)
    assert(#agents[3000]:memories() == 100)
    disperse(world, agents)
  end)

  case("2,000 agents with bodies on one spot", function()
    local world = perception.world()
    for _ = 1, 2000 do
      world:add_agent { vision = NEAREST, body = world:add_circle { radius = 1 } }
    end
    world:update(1)
    assert(#world:agents()[1]:visible_targets() == 0)
  end)

  case("5,000 walls on one spot", function()
    local world = perception.world()
    for _ = 1, 5000 do
      world:add_wall { points = { 0, -10, 0, 10 } }
    end
    question(world, vec(20, 1))
  end)

  case("5,000 solids on one spot", function()
    local world = perception.world()
    for _ = 1, 1250 do
      world:add_circle { radius = 5 }
      world:add_sphere { radius = 5 }
      world:add_box { size = { 9, 9 } }
      world:add_tiles { cells = { "#" }, cell_size = 4, opacity = 0.5 }
    end
    question(world, vec(20, 1))
  end)

  case("5,000 walls that all cross", function()
    local through_a_point, around_the_eye = perception.world(), perception.world()
    for index = 1, 5000 do
      local heading = index * 137.508
      through_a_point:add_wall { points = { -100, 0, 100, 0 }, heading = heading }
      around_the_eye:add_wall { points = { -500, 10, 500, 10 }, position = { 20, 1 }, heading = heading }
    end
    question(through_a_point, vec(120, 1))
    question(around_the_eye, vec(20, 1))
  end)

  case("2,000 grounds on one spot", function()
    local world = perception.world { axes = "z-up" }
    for index = 1, 2000 do
      local vertices = { -90, -90, -1, 90, -90, -1, 0, 90, 1 }
      world:add_mesh { vertices = vertices, triangles = { 1, 2, 3 }, heading = index * 137.508, layer = "ground" }
    end
    assert(world:ground_at { 1, 1 } and world:can_place { position = { 0, 0 }, radius = 10 })
  end)
end
