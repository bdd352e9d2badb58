-- The debug overlay: everything that a world holds, seen from above.
local agent_view = require "perception.internal.agent_view"
local drawables = require "perception.internal.love.drawables"
local expect = require "perception.internal.love.expect"
local heard_paths = require "perception.internal.love.heard_paths"
local light_view = require "perception.internal.light_view"

local overlay = {}

local COLORS = {
  opaque = { 0.3, 0.9, 1 },
  see_through = { 0.4, 0.9, 0.4 },
  disabled = { 0.5, 0.5, 0.5 },
  view = { 1, 1, 0.6, 0.15 },
  light = { 1, 0.6, 1 },
  lit = { 1, 0.6, 1, 0.12 },
  agent = { 1, 1, 1 },
  sighting = { 1, 0.2, 0.2 },
  sound = { 0.7, 0.5, 1 },
  memory = { 1, 0.6, 0.1 },
}
local LONGEST_VIEW = agent_view.LONGEST_RANGE
local CUT_OFF_RANGE = 1e5 -- how far a longer cone than that is drawn
local MARK = 5 -- pixels

local view_mesh ---@type love.Mesh?

---@param obstacle perception.Obstacle
local function outline_points(obstacle)
  local points = obstacle.points
  love.graphics.line(points)
  if obstacle.closed or obstacle.kind == "polygon" then
    love.graphics.line(points[#points - 1], points[#points], points[1], points[2])
  end
end

---@param obstacle perception.Obstacle
local function outline_round(obstacle)
  love.graphics.circle("line", 0, 0, obstacle.radius, 48)
end

---Each draws in the obstacle's own frame.
---@type table<string, fun(obstacle: perception.Obstacle)>
local OUTLINES = { wall = outline_points, polygon = outline_points, circle = outline_round, sphere = outline_round }

function OUTLINES.box(box)
  local size = box.size
  love.graphics.rectangle("line", -size.x / 2, -size.y / 2, size.x, size.y)
end

function OUTLINES.tiles(tiles)
  local side = tiles.cell_size
  for row = 1, tiles.rows do
    for column = 1, tiles.columns do
      if tiles:get(column, row) then
        love.graphics.rectangle("line", (column - 1) * side, (row - 1) * side, side, side)
      end
    end
  end
end

function OUTLINES.terrain(terrain)
  local side = terrain.cell_size
  love.graphics.rectangle("line", 0, 0, (terrain.columns - 1) * side, (terrain.rows - 1) * side)
end

function OUTLINES.mesh(mesh)
  local xyz, triangles = mesh.vertices, mesh.triangles
  for i = 1, #triangles, 3 do
    local a, b, c = 3 * triangles[i] - 2, 3 * triangles[i + 1] - 2, 3 * triangles[i + 2] - 2
    love.graphics.line(xyz[a], xyz[a + 1], xyz[b], xyz[b + 1], xyz[c], xyz[c + 1], xyz[a], xyz[a + 1])
  end
end

---@param obstacle perception.Obstacle
local function draw_obstacle(obstacle)
  local cover = obstacle.opacity < 1 and COLORS.see_through or COLORS.opaque
  love.graphics.setColor(obstacle.enabled and cover or COLORS.disabled)
  love.graphics.push()
  love.graphics.translate(obstacle.position.x, obstacle.position.y)
  love.graphics.rotate(math.rad(obstacle.heading % 360))
  OUTLINES[obstacle.kind](obstacle)
  love.graphics.pop()
end

---@param world perception.World
---@param agent perception.Agent
---@return perception.View?
local function view_of(world, agent)
  local vision = agent.vision
  if not (vision and agent.enabled) then
    return nil
  end
  local longest = math.max(vision.range or 0, vision.peripheral_range or 0)
  for _, zone in ipairs(vision.zones or {}) do
    longest = math.max(longest, zone.range)
  end
  if longest <= LONGEST_VIEW then
    return agent:view()
  end
  return agent_view.cut_off(world, agent, math.min(vision.range or 0, CUT_OFF_RANGE), vision.fov or nil)
end

---@param text string
---@param point perception.Point
---@param pixel number the size of a screen pixel, in the world's units
local function label(text, point, pixel)
  love.graphics.print(text, point.x + MARK * pixel, point.y + MARK * pixel, 0, pixel)
end

---@param world perception.World
---@param light perception.Light
---@param pixel number
local function draw_light(world, light, pixel)
  local view = light_view.of(world, light, light.range <= LONGEST_VIEW and LONGEST_VIEW or CUT_OFF_RANGE)
  if view then
    view_mesh = drawables.view_mesh(view, view_mesh)
    love.graphics.setColor(COLORS.lit)
    love.graphics.draw(view_mesh)
  end
  if not light.follows then -- a carried light's mark and name would cover the agent's
    local at, arm = light.position, MARK * pixel
    love.graphics.setColor(light.enabled and COLORS.light or COLORS.disabled)
    love.graphics.circle("fill", at.x, at.y, arm, 4)
    label(light.name or "", at, pixel)
  end
end

---@param world perception.World
---@param agent perception.Agent
---@param pixel number
local function draw_agent(world, agent, pixel)
  local eye, radius = agent.eye, math.max(agent.radius, MARK * pixel)
  love.graphics.setColor(COLORS.sighting)
  for _, target in ipairs(agent:visible_targets()) do
    love.graphics.line(eye.x, eye.y, target.eye.x, target.eye.y)
  end
  love.graphics.setColor(COLORS.memory)
  local memories = agent.awareness and agent:memories() or {}
  for _, memory in ipairs(memories) do
    love.graphics.circle("line", memory.position.x, memory.position.y, 2 * MARK * pixel, 4)
  end
  love.graphics.setColor(agent.enabled and COLORS.agent or COLORS.disabled)
  love.graphics.circle("line", eye.x, eye.y, radius, 24)
  love.graphics.line(eye.x, eye.y, eye.x + 2 * radius * agent.forward.x, eye.y + 2 * radius * agent.forward.y)
  local awareness = memories[1] and ("\n%s %.2f"):format(memories[1].state, memories[1].level) or ""
  local lit = world.ambient < 1 and ("\nlight %.2f"):format(world:light_at(agent)) or ""
  label((agent.name or "") .. awareness .. lit, eye, pixel)
end

---@param points perception.Vec[] from the noise to the ear
---@param pixel number
local function draw_sound(points, pixel)
  love.graphics.setColor(COLORS.sound)
  love.graphics.circle("line", points[1].x, points[1].y, MARK * pixel, 24)
  for index = 2, #points do
    love.graphics.line(points[index - 1].x, points[index - 1].y, points[index].x, points[index].y)
  end
end

---@return number size of a screen pixel under the current transform
local function pixel_size()
  local x0, y0 = love.graphics.inverseTransformPoint(0, 0)
  local x1, y1 = love.graphics.inverseTransformPoint(100, 0)
  return math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2) / 100
end

---@param world perception.World
local function draw_all(world)
  local agents, pixel = world:agents(), pixel_size()
  love.graphics.setShader()
  love.graphics.setLineWidth(pixel)
  love.graphics.setLineStyle "rough"
  love.graphics.setLineJoin "none"
  for _, light in ipairs(world:lights()) do
    draw_light(world, light, pixel)
  end
  love.graphics.setColor(COLORS.view)
  for _, agent in ipairs(agents) do
    expect.screen_axes(agent)
    local view = view_of(world, agent)
    if view then
      view_mesh = drawables.view_mesh(view, view_mesh)
      love.graphics.draw(view_mesh)
    end
  end
  for _, obstacle in ipairs(world:obstacles()) do
    draw_obstacle(obstacle)
  end
  for _, path in ipairs(heard_paths(world)) do
    draw_sound(path.points, pixel)
  end
  for _, agent in ipairs(agents) do
    draw_agent(world, agent, pixel)
  end
end

---@param world perception.World
function overlay.draw(world)
  expect.own(world, "world")
  love.graphics.push "all"
  local ok, message = pcall(draw_all, world) -- the game's own raycast may raise
  love.graphics.pop()
  if not ok then
    error(message, 0)
  end
end

return overlay
