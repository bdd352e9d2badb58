-- Seeded scenes, and random changes to them. `scene.paired` holds the real world and the model's records.
local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local space = require "spec.support.space"
local surfaces = require "spec.support.model.surfaces"

local RandomScene = {}
RandomScene.__index = RandomScene

-- Positions lie within `spread` of `centre`, and shapes measure up to a few `size`. Whole-number scenes are
-- cramped on purpose, so that lines keep touching corners, running along faces and ending on surfaces.
local STYLES = {
  flat = { whole = true, flat = true, spread = 7, size = 3, obstacles = 7, agents = 12 },
  whole = { whole = true, spread = 6, size = 3, obstacles = 9, agents = 12 },
  whole_far = { whole = true, spread = 6, size = 3, obstacles = 9, agents = 12, centre = { 65000, -65000, 65000 } },
  fractional = { spread = 1.5, size = 0.4, obstacles = 20, agents = 14 },
  large = { spread = 4000, size = 170, obstacles = 300, agents = 30, stray = 1e7 },
  far_off = { spread = 400, size = 20, obstacles = 200, agents = 30, centre = { 3e7, -2e7, 1e5 }, stray = -1e10 },
}

-- These begin with terrain of up to `samples` a side and a mesh of up to `faces`, and go on to more of both.
for name, style in pairs {
  whole_ground = { whole = true, spread = 4, size = 3, samples = 6, faces = 10 },
  whole_far_ground = { whole = true, spread = 4, size = 3, samples = 6, faces = 10, centre = { 65000, -65000, 65000 } },
  fractional_ground = { spread = 0.7, size = 0.4, samples = 9, faces = 30 },
  wide_ground = { spread = 300, size = 20, samples = 70, faces = 150, centre = { 3e6, -2e6, 1e4 } },
} do
  style.obstacles, style.agents, style.shapes = 3, 8, { "terrain", "mesh", "mesh", "box", "sphere" }
  STYLES[name] = style
end

local SHAPES = { "wall", "wall", "polygon", "box", "box", "circle", "sphere", "tiles" }
local REACH_IN_SIZES = { wall = 6, tiles = 7.5, terrain = 1000, mesh = 1000 }
local LAYERS = { "default", "stone", "glass" }
local TEAMS = { "red", "blue", 3 }
local COMPASS = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 } }

function RandomScene:number(low, high)
  return self.style.whole and self.random:whole(low, high) or self.random:real(low, high)
end

function RandomScene:length()
  return self:number(self.style.whole and 1 or self.style.size / 10, self.style.size)
end

function RandomScene:offset(spread)
  local up = self.style.flat and 0 or self:number(-self.style.size, self.style.size)
  return { self:number(-spread, spread), self:number(-spread, spread), up }
end

function RandomScene:place()
  return space.add(self.style.centre or { 0, 0, 0 }, self:offset(self.style.spread))
end

-- Often level, upright or along an axis, where special cases hide. May be zero.
function RandomScene:step()
  local step = self:offset(self.random:pick { self.style.size, self.style.spread, 2 * self.style.spread })
  for axis = 1, 3 do
    step[axis] = self.random:chance(0.2) and 0 or step[axis]
  end
  return step
end

function RandomScene:heading()
  return self.style.whole and 90 * self.random:whole(-4, 4) or self.random:real(-360, 360)
end

function RandomScene:height()
  return (self.style.flat or self.random:chance(0.35)) and 0 or self:length()
end

function RandomScene:box_size()
  return { self:length() * self.random:whole(1, 2), self:length() * 2, self:height() }
end

function RandomScene:layers()
  return self.random:maybe(0.3, { self.random:pick(LAYERS), self.random:pick(LAYERS) })
end

function RandomScene:filter()
  local obstacles = self.paired.obstacles
  local layers = self:layers()
  return {
    blocked_by = layers,
    ignore = self.random:maybe(0.2, { self.random:pick(obstacles), self.random:pick(obstacles) }),
  }
end

local fill = {}

function fill.wall(scene, record)
  local corners, place = scene.random:whole(2, 4), scene:offset(scene.style.size)
  record.points = {}
  for i = 1, corners do
    record.points[2 * i - 1], record.points[2 * i] = place[1], place[2]
    local way = scene.random:pick(COMPASS)
    place = { place[1] + way[1] * scene:length(), place[2] + way[2] * scene:length() }
  end
  record.closed = corners > 2 and scene.random:chance(0.3)
end

-- Star-shaped, so never self-crossing; often concave; either winding.
function fill.polygon(scene, record)
  local winding = scene.random:pick { -1, 1 }
  record.points = {}
  for i = 1, #COMPASS do
    if i % 2 == 1 or scene.random:chance(0.5) then
      local length = scene:length()
      table.insert(record.points, COMPASS[i][1] * length)
      table.insert(record.points, COMPASS[i][2] * length * winding)
    end
  end
end

function fill.box(scene, record)
  record.size, record.height = scene:box_size(), nil
end

function fill.circle(scene, record)
  record.radius = scene:length()
end

function fill.sphere(scene, record)
  record.radius, record.height = scene:length(), nil
end

function fill.tiles(scene, record)
  local columns = scene.random:whole(1, 5)
  record.heading, record.cell_size, record.cells = 0, scene:length(), {}
  for row = 1, scene.random:whole(1, 5) do
    record.cells[row] = {}
    for column = 1, columns do
      record.cells[row][column] = scene.random:chance(0.35)
    end
  end
end

-- Mostly low, with peaks, so that lines pass high over some parts and into others.
function RandomScene:ground_height()
  local size = self.style.size
  return self:number(-size, self.random:chance(2 / self.style.samples) and size or 0)
end

function fill.terrain(scene, record)
  local random, style = scene.random, scene.style
  local columns, rows = random:whole(style.samples / 2, style.samples), random:whole(2, style.samples)
  record.heading, record.height, record.heights = 0, nil, {}
  record.cell_size = style.whole and random:whole(1, 3) or random:real(2, 3) * style.spread / style.samples
  record.position = space.add(style.centre or { 0, 0, 0 }, scene:offset(style.size))
  record.position = space.subtract(record.position, { style.spread, style.spread, 0 })
  for row = 1, rows do
    record.heights[row] = {}
    for column = 1, columns do
      record.heights[row][column] = scene:ground_height()
    end
  end
end

-- A crumpled strip: each triangle shares an edge with the one before.
function fill.mesh(scene, record)
  local vertices, triangles, size = { scene:offset(scene.style.size) }, {}, scene.style.size
  for last = 2, 2 + scene.random:whole(scene.style.faces / 2, scene.style.faces) do
    vertices[last] = scene:offset(size)
    if not scene.style.whole then
      vertices[last] = space.add(vertices[last], { vertices[last - 1][1] * 0.98, vertices[last - 1][2] * 0.98, 0 })
    end
    if last > 2 and space.length(surfaces.normal(vertices[last - 2], vertices[last - 1], vertices[last])) > 0 then
      for corner = last - 2, last do
        triangles[#triangles + 1] = corner
      end
    end
  end
  record.vertices, record.triangles, record.height = vertices, triangles, nil
end

function RandomScene:record(kind)
  self.made = self.made + 1
  local record = { kind = kind, name = kind .. self.made, enabled = true }
  record.position = self:place()
  record.heading = self:heading()
  record.layer = self.random:pick(LAYERS)
  return record
end

function RandomScene:add_obstacle(kind)
  local record = self:record(kind or self.random:pick(self.style.shapes or SHAPES))
  record.height = self:height()
  record.reach = (REACH_IN_SIZES[record.kind] or 2) * self.style.size
  fill[record.kind](self, record)
  return self.paired:add(record)
end

function RandomScene:vision()
  local random, spread = self.random, self.style.spread
  local vision = { range = self:number(1, 2 * spread) }
  vision.fov = self.style.whole and random:pick { 0, 60, 90, 180, 270, 360 } or random:real(0, 360)
  vision.peripheral_range = random:maybe(0.3, math.min(self:length(), vision.range))
  vision.lose_range = random:maybe(0.4, vision.range + self:number(0, spread))
  vision.targets = self:layers()
  vision.blocked_by = self:layers()
  vision.allies = random:chance(0.3)
  return vision
end

function RandomScene:add_agent()
  local random, record = self.random, self:record("agent")
  record.visibility = 1
  record.eye_height = self:height()
  -- Side points fall on irrational places, where the model is not exact.
  record.radius = not self.style.whole and random:maybe(0.3, self:length()) or 0
  record.team = random:maybe(0.7, random:pick(TEAMS))
  record.vision = random:maybe(0.8, self:vision())
  record.sight_points = random:maybe(0.25, { self:offset(self.style.size), self:offset(self.style.size) })
  if random:chance(0.15) then
    record.body = self:add_obstacle(random:pick { "box", "circle" })
    self.is_body[record.body] = true
  end
  return self.paired:add(record)
end

function RandomScene:nearby(record)
  return self.random:chance(0.3) and self:place() or space.add(record.position, self:offset(self.style.size))
end

function RandomScene:resize(obstacle)
  local random, paired = self.random, self.paired
  if obstacle.heights then
    local rows = obstacle.heights
    for _ = 1, self.style.samples do
      PairedWorld.set_height(obstacle, random:whole(1, #rows[1]), random:whole(1, #rows), 2 * self:ground_height())
    end
  elseif obstacle.vertices then
    paired:set(obstacle, "heading", self:heading())
  elseif obstacle.size then
    paired:set(obstacle, "size", self:box_size())
  elseif obstacle.kind == "sphere" or (obstacle.radius and random:chance(0.5)) then
    paired:set(obstacle, "radius", self:length())
  elseif obstacle.cells and random:chance(0.7) then
    local column, row = random:whole(1, #obstacle.cells[1]), random:whole(1, #obstacle.cells)
    PairedWorld.set_tile(obstacle, column, row, not obstacle.cells[row][column])
  else
    paired:set(obstacle, "height", self:height())
  end
end

function RandomScene:change_obstacle()
  local paired, obstacle = self.paired, self.random:pick(self.paired.obstacles)
  local change = self.random:pick { "move", "move", "turn", "resize", "resize", "switch", "layer", "replace" }
  if change == "switch" then
    paired:set(obstacle, "enabled", not obstacle.enabled)
  elseif change == "layer" then
    paired:set(obstacle, "layer", self.random:pick(LAYERS))
  elseif change == "resize" or self.is_body[obstacle] then
    self:resize(obstacle)
  elseif change == "replace" then
    paired:remove(obstacle)
    self:add_obstacle()
  elseif change == "turn" and not obstacle.cell_size then
    paired:set(obstacle, "heading", self:heading())
  else
    paired:set(obstacle, "position", self:nearby(obstacle))
  end
end

function RandomScene:change_agent()
  local random, paired = self.random, self.paired
  local agent = random:pick(paired.agents)
  local choices = {
    { "position", self:nearby(agent) },
    { "heading", self:heading() },
    { "enabled", not agent.enabled or random:chance(0.5) },
    { "visibility", random:pick { 0, 0.5, 1, 1 } },
    { "eye_height", self:height() },
    { "layer", random:pick(LAYERS) },
    { "team", random:maybe(0.7, random:pick(TEAMS)) },
    { "vision", random:maybe(0.8, self:vision()) },
  }
  if random:chance(0.1) then
    paired:remove(agent)
    self.is_body[agent.body or agent] = nil
    self:add_agent()
  elseif random:chance(0.35) then
    paired:set_pose(agent, self:nearby(agent), self:heading())
  else
    local choice = random:pick(choices)
    paired:set(agent, choice[1], choice[2])
  end
end

function RandomScene:add_agents()
  for _ = 1, self.style.agents do
    self:add_agent()
  end
end

-- Fails with enough detail to rebuild the case.
function RandomScene:check(holds, claim, details)
  if not holds then
    error(("%s\n%s: %s"):format(claim, self.title, PairedWorld.describe(details)), 2)
  end
end

-- A scene with obstacles and, until `add_agents`, no agents. Successive seeds go through the four axes.
function RandomScene.new(style_name, seed, raycast)
  local axes, style = space.AXES[seed % #space.AXES + 1], STYLES[style_name]
  local scene = setmetatable({ style = style, random = Random.new(seed), made = 0, is_body = {} }, RandomScene)
  scene.paired, scene.title = PairedWorld.new(axes, raycast), ("%s scene %d, %s"):format(style_name, seed, axes)
  for index = 1, style.obstacles do
    scene:add_obstacle(style.shapes and index <= 2 and style.shapes[index] or nil)
  end
  if style.stray then
    scene.paired:set(scene:add_obstacle("wall"), "position", { style.stray, style.stray, 0 })
  end
  return scene
end

return RandomScene
