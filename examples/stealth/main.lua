-- A thief crosses a warehouse past two guards. Prints who spots and loses whom, and draws each of those moments.
-- Usage, from the project's folder: lua examples/stealth/main.lua [picture.svg]

local perception = require "perception"
local picture = require "examples.stealth.picture"
local vec = perception.vec

local WIDTH, HEIGHT = 480, 300
local STEP = 1 / 60
local WALK_SPEED, CROUCH_SPEED = 60, 35
local CROUCH_SEEN_WITHIN = 70

local world = perception.world()
world:add_wall { points = { 0, 0, WIDTH, 0, WIDTH, HEIGHT, 0, HEIGHT }, closed = true }
world:add_wall { points = { 260, 0, 260, 190 } }
world:add_box { position = vec(130, 170), size = vec(50, 30) }
world:add_box { position = vec(330, 60), size = vec(40, 40), heading = 20 }
world:add_circle { position = vec(370, 170), radius = 16 }

-- The designer's rule: a crouching target is noticed only from close by.
local function overlook_crouching(_, target, sighting)
  return not (target.data.crouching and sighting.distance > CROUCH_SEEN_WITHIN)
end

local function add_guard(name, position, post_heading)
  return world:add_agent {
    name = name,
    team = "guards",
    position = position,
    vision = { range = 230, fov = 70, rule = overlook_crouching },
    data = { post_heading = post_heading },
  }
end

local guards = { add_guard("Ada", vec(130, 50), 90), add_guard("Bruno", vec(440, 110), 140) }
local thief = world:add_agent { name = "the thief", position = vec(35, 285) }
local route = {
  { to = vec(70, 240) },
  { to = vec(175, 250) },
  { to = vec(270, 250), crouching = true },
  { to = vec(345, 250) },
  { to = vec(455, 275), crouching = true },
}

local time = 0
local panels = {}

local function report(verb)
  return function(guard, target)
    local caption = ("%4.1f s  %s %s %s"):format(time, guard.name, verb, target.name)
    if target.data.crouching then
      caption = caption .. ", who is crouching"
    end
    print(caption)
    panels[#panels + 1] = picture.panel(world, caption)
  end
end

world:on("enter", report "spots")
world:on("leave", report "loses")

-- A guard follows the thief while it can, and otherwise sweeps from side to side.
local function watch(guard)
  local sweep = perception.direction(guard.data.post_heading + 20 * math.sin(time))
  guard:turn_toward(guard:sees(thief) and thief or guard.position + sweep, 90 * STEP)
end

for _, guard in ipairs(guards) do
  guard.heading = guard.data.post_heading
end

for _, leg in ipairs(route) do
  thief.data.crouching = leg.crouching
  local from = thief.position
  local steps = math.ceil(from:distance(leg.to) / (leg.crouching and CROUCH_SPEED or WALK_SPEED) / STEP)
  for step = 1, steps do
    time = time + STEP
    thief.position = from:lerp(leg.to, step / steps)
    for _, guard in ipairs(guards) do
      watch(guard)
    end
    world:update(STEP)
  end
end

local path = arg[1] or "stealth.svg"
local file = assert(io.open(path, "w"))
assert(file:write(picture.sheet(panels, WIDTH, HEIGHT)))
assert(file:close())
print("Drew these moments in " .. path)
