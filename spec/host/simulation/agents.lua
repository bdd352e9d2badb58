-- Adds, moves and changes agents.
local agents = {}

local function team(dice)
  local teams = dice.scene.teams
  if teams == 0 or (not dice.scene.plain and dice:chance(0.1)) then
    return nil
  end
  local number = dice:whole(1, teams)
  return ({ "red", "blue" })[number] or number
end

local function sight_points(dice)
  local points = {}
  for index = 1, dice:whole(1, 4) do
    points[index] = dice:point(dice:offset() / 4, dice:offset() / 4, dice:height() / 2)
  end
  return points
end

local function body(stage)
  return stage.world:add_circle { name = stage:name "body", radius = stage.scene.size / 8, layer = "stone" }
end

-- Draws a value for one of the fields that a plain agent leaves alone.
local OPTIONAL = { "eye_height", "radius", "sight_points", "layer", "visibility", "hearing", "awareness", "body" }
local function draw(stage, field)
  local dice = stage.dice
  if field == "eye_height" then
    return dice:height() / 2
  elseif field == "radius" then
    return dice:maybe(0.4, dice:length() / 4) or 0
  elseif field == "sight_points" then
    return dice:maybe(0.3, sight_points(dice))
  elseif field == "layer" then
    return dice:pick { "default", "unit", "unit", "animal" }
  elseif field == "visibility" then
    return dice:pick { 1, 1, 1, 1, 1, 0.7, 0.3, 0 }
  elseif field == "hearing" then
    return dice:maybe(0.6, dice:pick(stage.profiles.hearings))
  elseif field == "awareness" then
    return dice:maybe(0.7, dice:pick(stage.profiles.awarenesses))
  end
  return dice:chance(0.15) and body(stage) or nil
end

function agents.add(stage, is_target)
  local dice = stage.dice
  local fields = { name = stage:name "agent", position = dice:place(), heading = dice:heading() }
  fields.team = is_target and "targets" or team(dice)
  fields.vision = not is_target and dice:pick(stage.profiles.visions) or nil
  if not stage.scene.plain then
    for _, field in ipairs(OPTIONAL) do
      fields[field] = draw(stage, field)
    end
    fields.data = { crouching = dice:chance(0.3) }
  end
  return stage.world:add_agent(fields)
end

-- In a plain scene all of them move and turn; elsewhere about half stand still, so that awareness has time to fill.
function agents.move(stage)
  local dice, movers, poses = stage.dice, {}, {}
  local share = stage.scene.whole and 1 or 0.25
  for _, agent in ipairs(stage.world:agents()) do
    if stage.scene.plain or dice:chance(0.4) then
      local x, y, z, heading = agent:pose()
      local step, at = dice:point(dice:offset() * share, dice:offset() * share, 0), #poses
      movers[#movers + 1] = agent
      poses[at + 1], poses[at + 2], poses[at + 3] = x + step[1], y + step[2], z + step[3]
      poses[at + 4] = heading + dice:heading() * share
    end
  end
  stage.world:set_poses(movers, poses)
end

function agents.change(stage)
  local dice = stage.dice
  local agent = dice:pick(stage.agents)
  local change = dice:whole(1, stage.scene.plain and 4 or 10)
  if change == 1 then
    agent.position, agent.heading = dice:place(), dice:heading()
  elseif change == 2 then
    stage:record("turn_toward", agent:turn_toward(dice:place(), dice:maybe(0.5, dice:fov() / 4)))
  elseif change == 3 then
    agent.enabled = not agent.enabled and true or dice:chance(0.5)
  elseif change == 4 then
    agent:remove()
    agents.add(stage, not agent.vision)
  elseif change == 5 then
    agent.forward = dice:step()
  elseif change == 6 then
    agent.team = team(dice)
  elseif change == 7 then
    agent.vision = dice:pick(stage.profiles.visions)
  else
    local field = dice:pick(OPTIONAL)
    agent[field] = draw(stage, field)
  end
  stage:record("agent", agent, agent.eye, agent.forward, agent.sight_points, agent.body, agent.removed, agent:pose())
  stage.world:agents(stage.agents)
end

-- Noises, alarms and forgetting.
function agents.disturb(stage)
  local dice = stage.dice
  local agent, other = dice:pick(stage.agents), dice:pick(stage.agents)
  stage.world:noise { source = other, range = dice:range(), data = "footstep" }
  stage.world:noise { position = dice:place(), range = dice:range(), level = dice:real(0, 1) }
  if agent.awareness and agent ~= other then
    if dice:chance(0.6) then
      agent:alert(other, dice:maybe(0.7, { level = dice:real(0, 1), position = dice:maybe(0.5, dice:place()) }))
    else
      agent:forget(dice:maybe(0.5, other))
    end
    stage:record("memory", agent:memory(other))
  end
end

return agents
