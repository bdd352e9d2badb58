-- Asks a world everything that can be asked without changing it. The dice come apart from the stage, so that queries on
-- the side can draw from their own.
local perception = require "perception"

local vec = perception.vec
local queries = {}

function queries.vectors(stage, dice)
  local axes, a, b, step = stage.scene.axes, vec(dice:place()), vec(dice:place()), vec(dice:step())
  local factor, heading = dice:length(), dice:heading()
  stage:record("arithmetic", a + b, a - b, -a, a * b, a * factor, factor * b, a / factor, a == b, a.x, a.y, a.z)
  stage:record("measures", a:length(), a:length_squared(), a:distance(b), a:dot(b), a:cross(b), step:angle(b - a))
  stage:record("turns", a:normalized(), a:lerp(b, dice:real(-1, 2)), a:rotated(heading), a:rotated(heading, step))
  stage:record("sector", perception.in_sector(a, step, b, dice:range(), dice:fov()), perception.in_front(a, step, b))
  stage:record("bearing", perception.side(a, step, b, axes), perception.bearing(a, step, b, axes))
  stage:record("heading", perception.direction(heading, axes), perception.heading(step, axes))
  stage:record("normal", perception.slope(step, axes))
end

function queries.lines(stage, dice)
  local world, origin, step = stage.world, vec(dice:place()), vec(dice:step())
  local filter = dice:maybe(0.5, dice:filter({}, stage.obstacles))
  local clear, blocker = world:line_of_sight(origin, dice:pick { origin + step * 2, dice:place() }, filter)
  stage:record(clear and "clear" or "blocked", blocker)

  local hit = world:raycast(origin, step, dice:pick { math.huge, dice:range() }, filter)
  stage:record(hit and "hit" or "miss", hit)
  if hit then
    stage:record("to a hit", world:line_of_sight(origin, hit.point, filter))
    stage:record("contains", hit.obstacle and hit.obstacle:contains(hit.point))
  end
end

-- So long that its ends lie beyond what the grid can trace.
function queries.long_line(stage, dice)
  local middle, half = vec(dice:place()), vec(dice:step()):normalized() * 5e11
  stage:record("long line", stage.world:line_of_sight(middle - half, middle + half))
end

function queries.neighbours(stage, dice)
  local layers = dice:maybe(0.3, dice:pick { "default", { "unit", "animal" } })
  stage:record("agents_within", stage.world:agents_within(dice:place(), 2 * dice:length(), layers, stage.list))
end

function queries.sightings(stage, dice)
  local world, agent = stage.world, dice:pick(stage.agents)
  local other = dice:pick(world:agents_within(agent, dice:range())) or dice:pick(stage.agents)
  stage:record("sightings", agent:visible_targets(), agent:seen_by(stage.list), agent:sees(other))
  stage:record("team_sees", world:team_sees(agent.team, other), agent:side(other), agent:bearing(other))
  if agent.vision and agent ~= other then
    local explanation = agent:explain(other)
    stage:record("explain " .. explanation.reason, explanation)
    stage:record("can_see", agent:can_see(other), agent:can_see(agent.eye + vec(dice:step())))
  end
  for _, memory in ipairs(agent.awareness and agent:memories() or {}) do
    stage:record("memory of " .. memory.sense, memory)
  end
end

local function view_options(dice, method)
  local options = { method = method, height = dice:maybe(0.3, dice:height()) }
  if method == "rays" then
    options.resolution, options.peripheral_rays = dice:pick { 0.05, 0.1 }, dice:maybe(0.5, 4)
    options.edge_iterations, options.edge_threshold = dice:maybe(0.5, 2), dice:maybe(0.5, dice:length())
  else
    options.tolerance = dice:maybe(0.8, dice:length() / 8)
  end
  return options
end

local function aim(stage, dice, options)
  options.origin, options.heading, options.range, options.fov = dice:place(), dice:heading(), dice:range(), dice:fov()
  return dice:filter(options, stage.obstacles)
end

local function record_view(stage, dice, kind, view, eye)
  stage:record(kind, view:area(), view:polygon(stage.list))
  for _ = 1, 4 do
    stage:record(view:contains(vec(eye) + vec(dice:step())) and "in view" or "out of view")
  end
end

function queries.views(stage, dice)
  local method = dice:pick { "exact", "exact", "rays" }
  local options = aim(stage, dice, view_options(dice, method))
  options.peripheral_range, options.into = dice:maybe(0.4, dice:length()), stage.view
  stage.view = stage.world:view(options)
  record_view(stage, dice, method .. " view", stage.view, options.origin)
  if dice:chance(0.2) then
    stage:record("mesh", stage.view:mesh { space = dice:pick { "world", "local" } })
  end
  stage:record("scan", stage.world:scan(aim(stage, dice, { rays = dice:whole(1, 70) })))

  local agent = dice:pick(stage.agents)
  if agent.vision and agent.vision.range < math.huge then
    options = view_options(dice, method)
    options.zone = dice:maybe(0.3, agent.vision.zones and "focus" or "main")
    record_view(stage, dice, "agent's view", agent:view(options), agent.eye)
    stage:record("agent's scan", agent:scan { rays = 16, zone = options.zone, into = stage.list })
  end
end

function queries.ground(stage, dice)
  local layers = dice:maybe(0.5, dice:layers())
  local ground = stage.world:ground_at(dice:place(), layers, dice:maybe(0.4, stage.scene.size / 4))
  stage:record(ground and "ground" or "void", ground)

  local site = dice:filter({ position = dice:place(), heading = dice:heading(), ground = layers }, stage.obstacles)
  site.radius = dice:maybe(0.3, dice:length() / 2)
  site.size = not site.radius and dice:point(dice:length(), dice:length(), dice:height()) or nil
  site.max_slope, site.max_step = dice:maybe(0.4, 45), dice:maybe(0.5, stage.scene.size / 4)
  site.margin, site.agents = dice:maybe(0.3, stage.scene.size / 8), dice:maybe(0.3, "unit")
  site.method = dice:pick { "exact", "exact", "probes" }
  site.reach = site.method == "probes" and dice:maybe(0.5, dice:range()) or nil
  site.max_rise = dice:maybe(0.4, stage.scene.size / 4)
  local allowed, report = stage.world:can_place(site)
  stage:record(site.method .. " " .. (report.reason or "accepted"), allowed, report)
  site.columns, site.rows, site.cell_size = 4, 3, stage.scene.size / 2
  stage:record("placement map", stage.world:placement_map(site):byte(1, -1))
end

function queries.new_fog(stage, dice, method)
  local cells = dice:pick { 8, 16 }
  local fields = { position = dice:corner(), cell_size = 2 * stage.scene.spread / cells, columns = cells, rows = cells }
  fields.team, fields.height = dice:pick(stage.agents).team, dice:height()
  fields.team = dice:chance(0.3) and { fields.team or "nobody", dice:pick(stage.agents).team } or fields.team
  fields.method, fields.max_rise = method, dice:maybe(0.3, dice:length())
  fields.observers = dice:maybe(0.2, { dice:pick(stage.agents).layer })
  if method == "approximate" then
    fields.blocked_by = dice:maybe(0.3, dice:layers())
  else
    fields.min_strength = dice:maybe(0.4, dice:real(0, 0.8))
  end
  local fog = stage.world:fog(fields)
  stage.fogs[#stage.fogs + 1] = not stage.on_the_side and fog or nil
  return fog
end

function queries.fog(stage, dice, fog)
  fog:update()
  stage:record("fog", fog:bytes(), fog:get(dice:whole(1, fog.columns), dice:whole(1, fog.rows)))
  stage:record("fog at", fog:at(dice:place()))
  if dice:chance(0.2) then
    fog:load(fog:bytes():reverse())
  end
end

return queries
