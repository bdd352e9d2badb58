-- Two teams march over hills. Prints who is revealed and hidden, and why Blue's buildings may or may not stand; then
-- draws each team's fog of war, and where one more building would fit.
-- Usage, from the project's folder: lua examples/rts/main.lua [picture.svg]

local perception = require "perception"
local picture = require "examples.rts.picture"
local vec = perception.vec

local CELLS = 64
local SECONDS, STEP = 20, 0.1
local HILLS = {
  { top = vec(32, 30), height = 8, width = 8 },
  { top = vec(12, 50), height = 5, width = 7 },
  { top = vec(52, 12), height = 6, width = 6 },
}

local function height_of(column, row)
  local height = 0
  for _, hill in ipairs(HILLS) do
    height = height + hill.height * math.exp(-(hill.top:distance { column - 1, row - 1 } / hill.width) ^ 2)
  end
  return height
end

local world = perception.world { axes = "z-up" }
world:add_terrain { heights = height_of, columns = CELLS + 1, rows = CELLS + 1 }

local eyes = perception.vision { range = 20 }

local function add_unit(team, name, from, to)
  world:add_agent {
    name = team .. " " .. name,
    team = team,
    layer = "unit",
    position = world:ground_at(from).point,
    eye_height = 1.5,
    radius = 0.5,
    vision = eyes,
    data = { from = from, to = to },
  }
end

add_unit("Blue", "worker", vec(18, 6), vec(18, 6))
add_unit("Blue", "scout", vec(8, 30), vec(24, 36))
add_unit("Red", "raider", vec(20, 40), vec(44, 22))
add_unit("Red", "guard", vec(52, 50), vec(36, 48))

local BUILDING_SIZE = vec(6, 4, 3)

local function can_build(position, heading)
  return world:can_place {
    position = position,
    heading = heading,
    size = BUILDING_SIZE,
    max_slope = 25,
    max_step = 1,
    blocked_by = "building",
    agents = "unit",
  }
end

local function build(name, position, heading)
  local ok, report = can_build(position, heading)
  if ok then
    local base = vec(position.x, position.y, report.height)
    world:add_box { name = name, layer = "building", position = base, heading = heading, size = BUILDING_SIZE }
    print(("The %s is built"):format(name))
  elseif report.reason == "collision" then
    print(("The %s is refused: the %s is in the way"):format(name, (report.obstacle or report.agent).name))
  elseif report.reason == "no_ground" then
    print(("The %s is refused: it hangs off the map"):format(name))
  else -- "slope", in degrees, or "step"
    print(("The %s is refused: its %s is %.1f"):format(name, report.reason, report[report.reason]))
  end
end

build("barracks", vec(9, 10), 30)
build("farm", vec(12, 12), 0)
build("forge", vec(19, 6), 0)
build("tower", vec(32, 24), 0)
build("mill", vec(32, 16), 90)
build("dock", vec(1, 30), 0)
build("depot", vec(30, 6), 0)

local time = 0

local function announce(verb)
  return function(unit, team)
    print(("%4.1f s  The %s is %s %s"):format(time, unit.name, verb, team))
  end
end

world:on("reveal", announce "revealed to")
world:on("hide", announce "hidden from")

local fogs = {}
for _, team in ipairs { "Blue", "Red" } do
  fogs[team] = world:fog { team = team, position = vec(0, 0), cell_size = 1, columns = CELLS, rows = CELLS }
end

for step = 1, SECONDS / STEP do
  time = step * STEP
  for _, unit in ipairs(world:agents()) do
    unit.position = world:ground_at(unit.data.from:lerp(unit.data.to, time / SECONDS)).point
  end
  world:update(STEP)
  fogs.Blue:update()
  fogs.Red:update()
end

local svg = picture.sheet(CELLS, {
  picture.fog(world, CELLS, "Blue", fogs.Blue),
  picture.fog(world, CELLS, "Red", fogs.Red),
  picture.sites(world, CELLS, can_build),
})
local path = arg[1] or "rts.svg"
local file = assert(io.open(path, "w"))
assert(file:write(svg))
assert(file:close())
print("Drew the fog and the building sites in " .. path)
