local Mind = require "spec.support.model.mind"
local PairedWorld = require "spec.support.paired_world"
local Random = require "spec.support.random"
local senses = require "spec.support.model.senses"
local space = require "spec.support.space"

local LAYERS = { "wall", "bush", "glass" }
local SHAPES = {
  { kind = "box", size = { 3, 2, 1.3 } },
  { kind = "circle", radius = 1.5 },
  { kind = "sphere", radius = 2 },
  { kind = "wall", points = { -3, 0, 0, 2, 3, 0, 3, -3 } },
  { kind = "polygon", points = { -3, -2, 3, -2, 3, 2, 2, 2, 2, -1, -2, -1, -2, 2, -3, 2 } },
  { kind = "tiles", cell_size = 1.1, cells = { { true, true, false, true }, { false, true, false, true } } },
}

local function place(random)
  return { random:real(-9, 9), random:real(-9, 9), random:real(0, 1) }
end

local function random_obstacle(random)
  local obstacle = { position = place(random), layer = random:pick(LAYERS), enabled = random:chance(0.9) }
  for field, value in pairs(random:pick(SHAPES)) do
    obstacle[field] = value
  end
  obstacle.heading = obstacle.kind == "tiles" and 0 or random:real(0, 360)
  obstacle.opacity = random:chance(0.25) and 1 or random:real(0.05, 0.7)
  return obstacle
end

local function random_cone(random)
  return {
    range = random:real(5, 16),
    fov = random:maybe(0.8, random:real(40, 300)),
    far_gain = random:maybe(0.7, random:real(0.05, 1)),
    vertical_fov = random:maybe(0.4, random:real(10, 60)),
  }
end

local function by_distance(_, _, sighting)
  return sighting.distance % 3 < 0.5 and 0 or 0.5 + sighting.exposure
end

local function random_vision(random)
  local vision = random_cone(random)
  vision.peripheral_range = random:maybe(0.4, random:real(2, 5))
  vision.lose_range = random:maybe(0.4, vision.range + 4)
  vision.min_strength = random:maybe(0.5, random:real(0, 0.4))
  vision.max_targets = random:maybe(0.3, random:whole(1, 2))
  vision.blocked_by = random:maybe(0.3, { "wall", "bush" })
  vision.rule = random:maybe(0.3, by_distance)
  vision.zones = {}
  for i = 1, random:whole(0, 2) do
    local zone = random_cone(random)
    zone.name, zone.gain, vision.zones[i] = "zone" .. i, random:maybe(0.7, random:real(0.2, 2)), zone
  end
  return vision
end

local function random_agent(random, name)
  return {
    kind = "agent",
    name = name,
    position = place(random),
    heading = random:real(0, 360),
    eye_height = random:real(0.2, 2),
    team = random:maybe(0.3, "red"),
    visibility = random:pick { 1, 1, 1, 1, 0.5, 0.7, 1.5, 0 },
    sight_points = random:maybe(0.4, { { 0, 0, 1.8 }, { 0.6, 0, 1 }, { 0, -0.6, 0.1 } }),
    vision = random_vision(random),
    hearing = random:maybe(0.8, { sensitivity = random:real(0.5, 2), muffle = { wall = 0.5, glass = 0.8 } }),
    awareness = {
      fill_time = random:real(0.3, 2),
      hold_time = random:real(0, 1),
      drain_time = random:real(0.5, 3),
      forget_time = random:real(1, 4),
      states = { curious = random:real(0.1, 0.3), searching = random:real(0.4, 0.8), hunting = 1 },
    },
  }
end

-- A real world and the model of it, played side by side. `tally` counts the cases that came up.
local Trial = {}
Trial.__index = Trial

function Trial.new(seed, tally, side_view)
  local random, paired =
    Random.new(seed), PairedWorld.new(space.AXES[seed % (side_view and 2 or 4) + 1], nil, side_view)
  local trial = setmetatable({ seed = seed, random = random, paired = paired, tally = tally }, Trial)
  trial.minds, trial.seen, trial.events, trial.expected = {}, {}, {}, {}
  for _ = 1, 6 do
    paired:add(random_obstacle(random))
  end
  for i = 1, 7 do
    local agent = paired:add(random_agent(random, "agent" .. i))
    trial.minds[agent], trial.seen[agent] = Mind.new(agent.awareness), {}
  end
  paired.world:on("state", function(observer, target, new, old)
    table.insert(trial.events, ("%s %s %s %s"):format(observer.name, target and target.name or "nil", new, old))
  end)
  paired.world:on("hear", function(listener, noise)
    table.insert(trial.events, ("%s hears %s at %.6f"):format(listener.name, noise.data.name, noise.distance))
  end)
  return trial
end

function Trial:add_light()
  local random, light = self.random, random_cone(self.random)
  light.kind, light.enabled, light.brightness = "light", random:chance(0.9), random:real(0.05, 0.6)
  light.blocked_by, light.follows = random:maybe(0.3, { "wall" }), random:maybe(0.3, random:pick(self.paired.agents))
  if not light.follows then
    light.position, light.heading = place(random), random:real(0, 360)
  end
  self.paired:add(light)
end

function Trial:darken()
  local random, paired = self.random, self.paired
  paired.ambient = random:pick { 0, 0.05, 0.3 }
  paired.world.ambient = paired.ambient
  for _ = 1, random:pick { 3, 5, 20 } do
    self:add_light()
  end
  for _, agent in ipairs(paired.agents) do
    for _, cone in ipairs { agent.vision, agent.vision.zones[1] } do
      cone.dark_gain = random:maybe(0.4, random:real(0, 1))
    end
    paired:set(agent, "vision", agent.vision)
  end
end

function Trial:tilt_and_tune()
  local random, paired = self.random, self.paired
  for _, agent in ipairs(paired.agents) do
    paired:set(agent, "pitch", random:real(-50, 50))
    agent.vision.min_strength, agent.vision.lose_strength = random:real(0.2, 0.6), random:real(0, 0.3)
    agent.awareness.teleport_speed, agent.awareness.merge_range = random:real(5, 40), random:real(2, 9)
    paired:set(agent, "vision", agent.vision)
    paired:set(agent, "awareness", agent.awareness)
  end
end

function Trial:mount_and_cloak()
  local random, paired = self.random, self.paired
  for _, agent in ipairs(paired.agents) do
    local vision = agent.vision
    vision.ignore_height, vision.targets = random:chance(0.5), random:maybe(0.7, { "unit" })
    for _, zone in ipairs(vision.zones) do
      zone.targets = random:maybe(0.7, random:pick { { "cloaked" }, { "unit", "cloaked" }, {} })
    end
    paired:set(agent, "vision", vision)
    paired:set(agent, "layer", random:pick { "unit", "unit", "cloaked" })
    paired:set(agent, "eye_height", random:pick { 0.7, 1.1, 9 })
    paired:set(agent, "ignore", random:maybe(0.7, { random:pick(paired.obstacles), random:pick(paired.obstacles) }))
  end
end

function Trial:form_armies()
  local random, paired = self.random, self.paired
  self.team_seen = { red = {}, blue = {} }
  for _, agent in ipairs(paired.agents) do
    agent.vision.team_sees_all, agent.vision.max_targets = random:chance(0.7), random:maybe(0.8, random:whole(0, 1))
    paired:set(agent, "vision", agent.vision)
  end
end

-- After a round, whose looks it adds to.
function Trial:check_teams()
  for team, before in pairs(self.team_seen) do
    local seen, by_team = {}, {}
    for _, observer in ipairs(self.paired.agents) do
      for target in pairs(observer.team == team and self.seen[observer] or {}) do
        seen[target] = true
      end
      for target in pairs(observer.team == team and senses.look_for_team(self.paired, observer, before) or {}) do
        by_team[target] = true
      end
    end
    for _, target in ipairs(self.paired.agents) do
      self:count(by_team[target] and not seen[target] and "for the team alone" or "as its members")
      self.subject, seen[target] = team .. " of " .. target.name, seen[target] or by_team[target]
      self:agree("team_sees", seen[target] or target.team == team, self.paired.world:team_sees(team, target.handle))
    end
    self.team_seen[team] = seen
  end
end

function Trial:change_lights()
  local random, paired = self.random, self.paired
  local light, door = random:pick(paired.lights), random:pick(paired.obstacles)
  paired:set(door, "position", place(random))
  if not light.follows then
    paired:set(light, "position", place(random))
  end
  if random:chance(0.3) then
    paired:remove(random:pick(paired.lights))
    self:add_light()
  end
  self.subject = "a point"
  for _ = 1, 10 do
    local at = place(random)
    self:agree("light_at", senses.light_at(paired, at), paired.world:light_at(paired:point(at)))
  end
end

function Trial:count(case)
  self.tally[case] = (self.tally[case] or 0) + 1
end

function Trial:agree(what, expected, actual)
  local is_close = type(expected) == "number" and type(actual) == "number" and math.abs(expected - actual) < 1e-9
  if expected ~= actual and not is_close then
    local message = "seed %d, %s: %s should be %s, not %s"
    error(message:format(self.seed, self.subject, what, tostring(expected), tostring(actual)), 2)
  end
end

function Trial:agree_on_place(what, expected, vector)
  self:agree("error in " .. what, 0, space.length(space.subtract(expected, space.from_world(self.paired.axes, vector))))
end

function Trial:make_noises()
  local random, noises = self.random, {}
  for i = 1, random:whole(0, 2) do
    local noise = { position = place(random), range = random:real(3, 14), level = random:real(0.05, 0.9) }
    noise.name, noise.source, noises[i] = "noise" .. i, random:maybe(0.6, random:pick(self.paired.agents)), noise
    self.paired.world:noise {
      position = self.paired:point(noise.position),
      range = noise.range,
      level = noise.level,
      source = noise.source and noise.source.handle,
      data = { name = noise.name },
    }
  end
  return noises
end

function Trial:check_explanation(observer, target, expected)
  local found = observer.handle:explain(target.handle)
  self:agree("reason", expected.reason, found.reason)
  self:agree("visible", expected.reason == "visible", found.visible)
  self:count(expected.reason)
  if expected.exposure > 0 then
    for _, field in ipairs { "strength", "distance", "angle", "light", not target.sight_points and "zone" or nil } do
      self:agree(field, expected[field], found[field])
    end
    self:count(expected.zone)
  end
end

-- Before the update, so that `explain` and the look both go by what was seen last time. Returns the strengths seen.
function Trial:predict_look(observer)
  local sightings, seen = senses.look(self.paired, observer, self.seen[observer])
  local strengths = {}
  for _, target in ipairs(self.paired.agents) do
    self.subject = observer.name .. " of " .. target.name
    self:check_explanation(observer, target, sightings[target])
    strengths[target] = seen[target] and sightings[target].strength
    if seen[target] and sightings[target].strength <= (observer.vision.min_strength or 0) then
      self:count("kept")
    end
    if sightings[target].reason == "visible" and not seen[target] then
      self:count("over max_targets")
    end
  end
  self.seen[observer] = seen
  return strengths
end

function Trial:predict(observer, dt, noises)
  local mind = self.minds[observer]
  mind:pass_time(dt, self:predict_look(observer))
  for _, noise in ipairs(noises) do
    local distance = senses.hears(self.paired, observer, noise)
    if distance then
      table.insert(self.expected, ("%s hears %s at %.6f"):format(observer.name, noise.name, distance))
      mind:hear(noise)
    end
  end
  for _, change in ipairs(mind:take_changes()) do
    table.insert(self.expected, observer.name .. " " .. change)
    self:count(change:match(" (.*)"))
  end
end

function Trial:check_memory(expected, found)
  for _, field in ipairs { "level", "state", "age", "sense" } do
    self:agree(field, expected[field], found[field])
  end
  self:agree_on_place("position", expected.position, found.position)
  self:agree_on_place("velocity", expected.velocity, found.velocity)
  self:count(expected.target and expected.sense or "no source")
end

function Trial:check_mind(observer)
  local memories, listed, count = self.minds[observer].memories, observer.handle:memories(), 0
  for _, target in ipairs(self.paired.agents) do
    self.subject = observer.name .. " of " .. target.name
    self:agree("sees", self.seen[observer][target] == true, observer.handle:sees(target.handle))
    self:agree("remembers", memories[target] ~= nil, observer.handle:memory(target.handle) ~= nil)
  end
  for _, expected in pairs(memories) do
    local match
    for _, found in ipairs(listed) do
      local target = expected.target and expected.target.handle
      if found.target == target and (target or found.position.x == expected.position[1]) then
        match = found
      end
    end
    self.subject, count = observer.name .. " of " .. (expected.target and expected.target.name or "a noise"), count + 1
    self:agree("listed", true, match ~= nil)
    self:check_memory(expected, match)
  end
  self:agree("number of memories", count, #listed)
  for i = 2, #listed do
    self:agree("highest level first", true, listed[i - 1].level >= listed[i].level)
  end
end

function Trial:play_round()
  local random, agents = self.random, self.paired.agents
  for _ = 1, 2 do
    self.paired:set_pose(random:pick(agents), place(random), random:real(0, 360))
  end
  local dt, noises = random:real(0.05, 0.7), self:make_noises()
  self.events, self.expected = {}, {}
  for _, observer in ipairs(agents) do
    self:predict(observer, dt, noises)
  end
  self.paired.world:update(dt)
  for _, observer in ipairs(agents) do
    self:check_mind(observer)
  end
  table.sort(self.events)
  table.sort(self.expected)
  self.subject = "the update"
  self:agree("events", table.concat(self.expected, "; "), table.concat(self.events, "; "))
end

function Trial:give_bodies()
  local random, paired = self.random, self.paired
  for _, agent in ipairs(paired.agents) do
    if random:chance(0.6) then
      local body = { kind = "box", size = { 1.5, 1, 2.5 }, position = agent.position, heading = 0, layer = "bush" }
      body.enabled, body.opacity = true, random:pick { 1, 0.5 }
      paired:set(agent, "body", paired:add(body))
    end
  end
end

function Trial:check_danger()
  local random, paired = self.random, self.paired
  for _ = 1, 12 do
    local target, at = random:pick(paired.agents), place(random)
    local strength, observer = senses.danger(paired, target, at)
    local found, by = paired.world:danger(target.handle, paired:point(at))
    self.subject = "the danger to " .. target.name
    self:agree("strength", strength, found)
    self:agree("observer", observer and observer.handle, by)
    self:count(not observer and "safe" or observer.vision.rule and "by a rule" or "seen")
  end
end

describe("in seeded scenes with cover and noises,", function()
  it("explanations, sightings, hearing and memories agree with a model", function()
    local tally = {}
    for seed = 1, 16 do
      local trial = Trial.new(seed, tally)
      for _ = 1, 16 do
        trial:play_round()
      end
    end
    local cases = "visible,filtered,invisible,out_of_range,outside_fov,blocked,rule,too_faint,over max_targets,"
      .. "main,peripheral,zone1,zone2,sight,hearing,no source,hunting searching,searching hunting,unaware curious"
    for case in cases:gmatch("[^,]+") do
      assert.is_true((tally[case] or 0) >= 20, "too few of: " .. case)
    end
  end)

  for name, side_view in pairs { ["from above"] = false, ["in a side view"] = true } do
    it("they agree with pitch, lose_strength, teleport_speed and merge_range, " .. name, function()
      local tally = {}
      for seed = 201, 212 do
        local trial = Trial.new(seed, tally, side_view)
        trial:darken()
        trial:tilt_and_tune()
        for _ = 1, 12 do
          trial:change_lights()
          trial:play_round()
        end
      end
      for _, case in ipairs { "visible", "kept", "too_dark", "outside_fov", "no source" } do
        assert.is_true((tally[case] or 0) >= 10, "too few of: " .. case)
      end
    end)
  end

  it("they agree with ignore, ignore_height and zones that have their own targets", function()
    local tally = {}
    for seed = 301, 312 do
      local trial = Trial.new(seed, tally)
      trial:darken()
      for _ = 1, 8 do
        trial:mount_and_cloak()
        trial:change_lights()
        trial:play_round()
      end
    end
    for case in ("visible filtered out_of_range blocked zone1"):gmatch "%S+" do
      assert.is_true((tally[case] or 0) >= 20, "too few of: " .. case)
    end
  end)

  it("what teams see agrees too, with team_sees_all and agents that change sides", function()
    local tally = {}
    for seed = 401, 416 do
      local trial = Trial.new(seed, tally)
      trial:tilt_and_tune()
      trial:form_armies()
      for round = 1, 10 do
        for _, agent in ipairs(round == 1 and trial.paired.agents or { trial.random:pick(trial.paired.agents) }) do
          trial.paired:set(agent, "team", trial.random:pick { "red", "blue" })
        end
        trial:play_round()
        trial:check_teams()
      end
    end
    assert.is_true(tally["for the team alone"] >= 50 and tally.kept >= 5)
  end)

  it("they agree in the dark too, among lights and obstacles that move", function()
    local tally = {}
    for seed = 101, 112 do
      local trial = Trial.new(seed, tally)
      trial:darken()
      for _ = 1, 10 do
        trial:change_lights()
        trial:play_round()
      end
    end
    for case in ("visible too_dark too_faint peripheral zone1"):gmatch "%S+" do
      assert.is_true((tally[case] or 0) >= 20, "too few of: " .. case)
    end
  end)

  it("danger agrees too, with lights, bodies and rules, and leaves the updates alone", function()
    local tally = {}
    for seed = 201, 212 do
      local trial = Trial.new(seed, tally)
      trial:give_bodies()
      if seed % 3 > 0 then
        trial:darken()
      end
      for _ = 1, 6 do
        trial:check_danger()
        trial:play_round()
      end
    end
    for _, case in ipairs { "safe", "seen", "by a rule" } do
      assert.is_true((tally[case] or 0) >= 20, "too few of: " .. case)
    end
  end)
end)
