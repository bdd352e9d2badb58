-- The crowds. Each plays `updates` updates on a level that is `side` across, with `squares` obstacles along a side.
--   populate       adds the agents
--   varied         obstacles of several shapes, layers, heights and opacities, instead of plain walls
--   obstacle_size  the largest half-width of an obstacle, as a share of its square (0.35)
--   whole          agents stand at whole coordinates, so that equal distances are common
--   noises         how many are made before each update
--   budgets        the budget of each update that has one
--   after          what happens after each update that is listed
-- A build without fast paths tries every pair of agents, so the largest scenes have few updates.
local level = require "spec.host.crowd.level"
local perception = require "perception"

local vision = perception.vision
local AWARENESS = perception.awareness { fill_time = 0.25, hold_time = 0.1, drain_time = 0.3, forget_time = 0.4 }
local HEARING = perception.hearing { muffle = { stone = 0.5, wood = 0.8 } }
local ZONES = {
  { name = "focus", range = 16, fov = 25, gain = 2, far_gain = 0.3 },
  { name = "corner", range = 6, fov = 200, vertical_fov = 60, gain = 0.4 },
}

-- Visions that between them use every field of a cone.
local function stealth_visions()
  return {
    vision { range = 10, fov = 90 },
    vision { range = 10, fov = 110, far_gain = 0.2, peripheral_range = 2, zones = ZONES },
    vision { range = 8, fov = 120, lose_range = 12, far_gain = 0.5, min_strength = 0.2 },
    vision { range = 11, fov = 100, vertical_fov = 20, blocked_by = { "default", "stone", "foliage", "body" } },
    vision { range = 6, allies = true, zones = ZONES, lose_range = 7, min_strength = 0.5 },
  }
end

-- Adds an agent with a random choice of the fields that a stealth game uses.
local function add_character(crowd, random, fields)
  fields.eye_height = random:pick { 1.7, 1.7, 0.9, random:real(0.3, 3) }
  fields.radius = random:maybe(0.5, random:real(0.2, 0.6))
  fields.sight_points = random:maybe(0.3, { { 0, 0, 1.6 }, { 0.2, 0.1, 1 }, { -0.3, 0, 0.2 } })
  fields.visibility = random:pick { 1, 1, 1, 1, 1, 0.7, 0.3, 0 }
  fields.hearing, fields.awareness = random:maybe(0.5, HEARING), random:maybe(0.6, AWARENESS)
  if random:chance(0.25) then
    fields.body = crowd.world:add_circle { radius = 0.3, height = random:maybe(0.7, 1.8), layer = "body" }
  end
  crowd:add(fields)
end

local function add_armies(crowd, count, sight)
  for index = 1, count do
    crowd:add { team = index % 2 + 1, vision = sight }
  end
end

local scenes = {}

scenes[#scenes + 1] = {
  name = "two large armies, then few",
  side = 240,
  squares = 30,
  updates = 5,
  populate = function(crowd)
    add_armies(crowd, 4400, vision { range = 10, fov = 90 })
  end,
  after = {
    [2] = function(crowd)
      crowd:remove(0.9)
    end,
    [3] = function(crowd)
      add_armies(crowd, 600, vision { range = 14, fov = 200 })
    end,
  },
}

scenes[#scenes + 1] = {
  name = "thousands of guards and 16 thieves",
  side = 60,
  squares = 10,
  varied = true,
  updates = 8,
  noises = 4,
  populate = function(crowd, random)
    local visions = stealth_visions()
    for index = 1, 4316 do
      if index % 269 == 0 then
        add_character(crowd, random, { team = 2 })
      else
        local sight = visions[index <= 2000 and 1 or index % 4 + 1]
        crowd:add { team = 1, vision = sight, eye_height = 1.7, awareness = AWARENESS }
      end
    end
  end,
}

scenes[#scenes + 1] = {
  name = "a large stealth crowd in unequal teams",
  side = 220,
  squares = 36,
  varied = true,
  updates = 3,
  noises = 30,
  populate = function(crowd, random)
    local visions = stealth_visions()
    for index = 1, 4200 do
      local team = index == 77 and 5 or index % 500 == 0 and 4 or index % 60 == 0 and 3 or index % 6 == 0 and 2 or 1
      add_character(crowd, random, { team = team, vision = visions[index % #visions + 1] })
    end
  end,
}

scenes[#scenes + 1] = {
  name = "40 teams and a dozen filters",
  side = 130,
  squares = 20,
  varied = true,
  updates = 3,
  populate = function(crowd, random)
    local layers, solids, visions = { "infantry", "cavalry", "scout", "animal", "ghost" }, level.SOLID_LAYERS, {}
    for index = 1, 14 do
      local targets, bits = {}, 2 * index + index % 2 -- a different set of layers for each vision
      for _, layer in ipairs(layers) do
        targets[#targets + 1] = bits % 2 == 1 and layer or nil
        bits = math.floor(bits / 2)
      end
      local blocked_by = { solids[index % 4 + 1], index % 3 == 0 and "foliage" or random:pick(solids) }
      visions[index] = vision { range = 6 + index / 2, fov = 120, targets = targets, blocked_by = blocked_by }
    end
    for index = 1, 1400 do
      local team, layer = random:maybe(0.95, random:whole(1, 40)), random:pick(layers)
      crowd:add { team = team, layer = layer, vision = visions[index % #visions + 1], eye_height = 1.5 }
    end
  end,
}

scenes[#scenes + 1] = {
  name = "rules, intervals and budgets",
  side = 130,
  squares = 20,
  varied = true,
  updates = 9,
  noises = 10,
  budgets = { [3] = 300, [4] = 0, [5] = 7, [7] = 500 },
  populate = function(crowd, random)
    local visions = stealth_visions()
    local ruled = vision { extends = visions[2], rule = crowd:rule(true) }
    visions[6] = vision { extends = visions[1], interval = 0.25 }
    visions[7] = vision { extends = visions[3], interval = 0.4 }
    for index = 1, 1000 do
      local sight = index % 37 == 0 and ruled or random:pick(visions)
      add_character(crowd, random, { team = random:whole(1, 3), vision = sight })
    end
  end,
  after = {
    [6] = function(crowd)
      crowd:remove(0.6)
    end,
  },
}

scenes[#scenes + 1] = {
  name = "a few rules among thousands",
  side = 150,
  squares = 16,
  updates = 3,
  populate = function(crowd)
    local plain = vision { range = 12, fov = 90 }
    local ruled = vision { range = 25, far_gain = 0.5, rule = crowd:rule(true) }
    for index = 1, 4400 do
      local is_target = index % 20 == 0
      crowd:add { team = is_target and 2 or 1, vision = not is_target and (index % 301 == 0 and ruled or plain) or nil }
    end
  end,
}

scenes[#scenes + 1] = {
  name = "watchtowers over thousands",
  side = 200,
  squares = 50,
  obstacle_size = 0.06,
  varied = true,
  updates = 3,
  populate = function(crowd, random)
    local function add_tower(fields)
      crowd:add { team = 1, vision = fields, eye_height = 4, awareness = AWARENESS, position = crowd:place() }
    end
    add_tower { range = math.huge }
    for index = 1, 3000 do
      local radius, height = random:maybe(0.2, 0.4), random:maybe(0.5, 1.7)
      crowd:add { team = 2, radius = radius, eye_height = height }
      if index == 1500 then
        add_tower { range = 180, fov = 200, far_gain = 0.1, rule = crowd:rule(true) }
      end
    end
    add_tower { range = math.huge, max_targets = 700 }
    add_tower { range = 150, max_targets = 3 }
  end,
}

scenes[#scenes + 1] = {
  name = "long lines among small walls",
  side = 400,
  squares = 90,
  obstacle_size = 0.02,
  updates = 2,
  populate = function(crowd)
    crowd.world:add_wall { points = { 20, 150, 330, 390 } } -- too long for the obstacles' grid
    add_armies(crowd, 240, vision { range = 500, fov = 60 })
  end,
}

local function add_choosy_observers(crowd, random)
  local visions = {}
  for _, most in ipairs { 1, 4, 80 } do
    for _, range in ipairs { 15, math.huge } do
      visions[#visions + 1] = vision { range = range, fov = 200, max_targets = most }
      visions[#visions + 1] = vision { range = range, max_targets = most, rule = crowd:rule(false) }
    end
  end
  visions[#visions + 1] = vision { range = 9, lose_range = 12, zones = ZONES, min_strength = 0.6, max_targets = 2 }
  for index = 1, 700 do
    local fields = { team = index % 3 + 1, vision = index % 2 == 0 and visions[index % #visions + 1] or nil }
    fields.eye_height, fields.radius = 1, random:maybe(0.2, 0.4)
    fields.visibility = random:pick { 1, 1, 1, 0.5, 0 }
    crowd:add(fields)
  end
end

scenes[#scenes + 1] = {
  name = "the nearest few among cover",
  side = 50,
  squares = 8,
  varied = true,
  whole = true,
  updates = 3,
  populate = add_choosy_observers,
}

scenes[#scenes + 1] = {
  name = "the nearest few among walls",
  side = 50,
  squares = 8,
  whole = true,
  updates = 2,
  populate = add_choosy_observers,
}

scenes[#scenes + 1] = {
  name = "a giant, a stray and a far district",
  side = 130,
  squares = 16,
  updates = 3,
  populate = function(crowd, random)
    local sight = vision { range = 10, fov = 120 }
    add_armies(crowd, 500, sight)
    crowd:add { team = 1, vision = sight, radius = 40 }
    crowd:add { team = 2, sight_points = { { 0, 0, 0 }, { 60, 0, 0 }, { -30, 45, 0 } } }
    crowd:add { team = 2, vision = { range = math.huge }, position = { 1e9, 3 } }
    crowd:add { team = 1, vision = sight, position = { 1e9 + 4, 5 } }
    add_armies(crowd, 500, sight)
    for index = 1, 200 do
      local position = { 20000 + random:real(0, 50), random:real(0, 50) }
      crowd:add { team = index % 2 + 1, vision = sight, position = position }
    end
  end,
}

return scenes
