-- A thief crosses a courtyard by night, draws the sentry off with a stone, puts out a lantern and opens the vault.
-- Distances are metres.

local function crouch(crouching)
  return function(scene)
    local thief = scene:get "thief"
    thief.data.crouching, thief.eye_height = crouching, crouching and 0.8 or 1.7
    scene:log(crouching and "the thief crouches" or "the thief stands up")
  end
end

local function throw_stone(scene)
  scene:log "the thief throws a stone"
  scene:noise { position = { 24.5, 3 }, range = 11 }
end

local function put_out_lantern(scene)
  scene:log "the thief puts out the lantern"
  scene:get("door lantern").enabled = false
end

local function open_door(scene)
  scene:log "the thief opens the door"
  scene:get("door").heading = 80
end

-- The guard goes the way that the sound came, a step wide of the corner that it turned.
local function investigate(scene, guard, noise)
  local corner = noise.heard_from
  local wide = corner + (corner - guard.eye:lerp(noise.position, 0.5)):normalized() * 0.8
  scene:walk(guard, { speed = 1.6, { wide.x, wide.y }, { noise.position, wait = 2, heading = 200 } })
end

local function raise_alarm(scene, _, intruder, state)
  if state == "triggered" then
    scene:log "the camera raises the alarm"
    scene:get("Ada"):alert(intruder)
    scene:get("Bruno"):alert(intruder)
    scene:walk(scene:get "Bruno", { speed = 4, { 20.7, 5.5 }, { 22, 12 }, { 24, 15 }, { 28, 14.5 } })
  end
end

local function guard(fields)
  fields.team, fields.eye_height = "guards", 1.7
  fields.vision, fields.hearing, fields.awareness = "guard_eyes", "guard_ears", "guard_wits"
  return fields
end

return {
  version = 1,
  title = "The vault",
  duration = 21,
  rules = "rules.lua",
  ambient = 0.12,

  obstacles = {
    wall { layer = "wall", points = { 0, 0, 38, 0, 38, 20, 0, 20 }, closed = true },
    wall { layer = "wall", points = { 27, 0, 27, 13 } },
    wall { layer = "wall", points = { 27, 16, 27, 20 } },
    wall { layer = "wall", name = "door", position = { 27, 13 }, points = { 0, 0, 0, 3 }, height = 3 },
    wall { layer = "wall", name = "garden wall", points = { 21.5, 5.5, 27, 5.5 } },
    box { layer = "wall", name = "shed", position = { 10, 7 }, size = { 4, 3 } },
    circle { name = "pillar", position = { 19, 8 }, radius = 0.8 },
    box { name = "safe", position = { 34.5, 9 }, size = { 1.8, 1.8 }, heading = 15 },
    circle { name = "bush", position = { 5, 15.3 }, radius = 1.6, opacity = 0.6 },
    box { name = "low wall", position = { 16, 16 }, size = { 8, 0.7, 1.2 } },
  },

  agents = {
    agent(guard {
      name = "Ada",
      route = { speed = 1.5, loop = true, { 4, 3 }, { 4, 11, wait = 1.5, heading = 70 }, { 14, 11 }, { 14, 3 } },
    }),
    agent(guard {
      name = "Bruno",
      position = { 23, 10 },
      sweep = { from = 100, to = 160, period = 6 },
      on = { hear = investigate },
    }),
    agent {
      name = "camera",
      team = "guards",
      position = { 36.5, 18 },
      eye_height = 2.5,
      vision = "camera_lens",
      awareness = "camera_wits",
      sweep = { from = 195, to = 255, period = 8 },
      on = { state = raise_alarm },
    },
    agent {
      name = "thief",
      eye_height = 1.7,
      route = {
        speed = 2.6,
        { 1.5, 18 },
        { 8.5, 17.5 },
        { 16, 17.2, speed = 1.8, wait = 3 },
        { 22, 17.2 },
        { 26, 15, wait = 0.5 },
        { 30, 14.8 },
        { 33, 11 },
      },
    },
  },

  lights = {
    light { name = "yard lantern", position = { 16.5, 5.5, 2 }, range = 11, brightness = 1.2 },
    light { name = "door lantern", position = { 25.6, 16.4, 2 }, range = 7, brightness = 1.2 },
    light { name = "vault lamp", position = { 31.5, 11.5, 2 }, range = 10, brightness = 1.3 },
    light { name = "flashlight", follows = "Ada", range = 14, fov = 24, vertical_fov = 180, brightness = 1.3 },
  },

  actions = {
    at(3.5, crouch(true)),
    at(8, throw_stone),
    at(11.5, crouch(false)),
    at(13.6, put_out_lantern),
    at(14.2, open_door),
  },
}
