local PairedWorld = require "spec.support.paired_world"
local RandomScene = require "spec.support.random_scene"
local perception = require "perception"
local sound = require "spec.support.model.sound"

local SEEDS = 3
local HEARINGS = {
  { around = { "default", "stone", "glass" }, muffle = {} },
  { around = { "default", "stone", "glass" }, muffle = { glass = 0.8, stone = 0.6 } },
  { around = { "default", "stone" }, muffle = { glass = 0.7 } },
  { around = { "default", "stone", "glass" }, muffle = { default = 0.75, stone = 0.75, glass = 0.75 } },
  { around = { "default", "glass" }, muffle = { default = 0.5, stone = 0 } },
}

-- Swaps the scene's obstacles for a few of these kinds.
local function furnish(scene, kinds)
  local paired = scene.paired
  while paired.obstacles[1] do
    paired:remove(paired.obstacles[1])
  end
  for _, kind in ipairs(kinds) do
    local obstacle = scene:add_obstacle(kind)
    if not scene.style.whole and not obstacle.heights then -- nearer the middle, to be in the way more often
      local place = obstacle.position
      paired:set(obstacle, "position", { place[1] / 2, place[2] / 2, place[3] / 4 })
    end
  end
end

local function move_a_door(scene)
  local door = scene.random:pick(scene.paired.obstacles)
  if door.cells then
    PairedWorld.set_tile(door, 1, 1, not door.cells[1][1])
  elseif not door.heights then
    scene.paired:set(door, "heading", scene:heading())
  end
end

-- Returns how many listeners heard the noise from a corner.
local function compare(scene, hearing, slack, min_gap)
  hearing = { around = hearing.around, muffle = hearing.muffle, min_gap = min_gap }
  local paired, origin, range = scene.paired, scene:place(), 3.3 * scene.style.spread
  local level = scene.random:chance(0.5) and origin[3] or scene:number(0, scene.style.size / 3)
  local cost_to, bent, listeners = sound.costs(paired, hearing, origin, level, range * 1.02), 0, {}
  local ears = perception.hearing { around = hearing.around, muffle = hearing.muffle, min_gap = min_gap, far_gain = 0 }
  local noise = { position = paired:point(origin), range = range }
  for i = 1, 12 do
    local place = scene:place()
    place[3] = level
    listeners[i] = { place = place, agent = paired.world:add_agent { position = paired:point(place), hearing = ears } }
    listeners[i].agent:on("hear", function(_, told)
      listeners[i].strength, bent = told.strength, bent + (told.heard_from ~= told.position and 1 or 0)
    end)
  end
  paired.world:noise(noise)
  paired.world:update(0)
  for _, listener in ipairs(listeners) do
    local cost, expected = range * (1 - (listener.strength or 0)), math.min(cost_to(listener.place) or range, range)
    local report = listener.agent:explain_noise(noise)
    local details = { origin, listener.place, hearing, paired.obstacles, cost = cost, expected = expected }
    details.path = report.path
    local is_at_noise = report.path_length == 0
    scene:check(is_at_noise or math.abs(cost - expected) <= slack * expected, "the cost is the least", details)
    scene:check(math.abs(report.strength - (listener.strength or 0)) < 1e-9, "explain_noise agrees", details)
    listener.agent:remove()
  end
  return bent
end

describe("the path of a sound agrees with a plain search", function()
  for _, case in ipairs {
    { "on whole-number corners", "flat", { "wall", "wall", "box", "tiles", "polygon" }, 1e-9 },
    { "at whole-number heights", "whole", { "wall", "wall", "box", "box", "tiles" }, 1e-9 },
    { "among turned shapes", "fractional", { "wall", "wall", "wall", "box", "tiles", "polygon" }, 1e-9 },
    { "around circles and spheres", "fractional", { "circle", "sphere", "wall" }, 0.01 },
    { "among meshes and terrain", "fractional_ground", { "mesh", "wall", "terrain" }, 1e-9 },
    { "with gaps that are joined", "fractional", { "wall", "wall", "box", "polygon" }, 1e-9, min_gap = 0.3 },
  } do
    it(case[1], function()
      local bent = 0
      for seed = 1, SEEDS do
        local scene = RandomScene.new(case[2], seed)
        furnish(scene, case[3])
        for round = 1, 2 do
          bent = bent + compare(scene, HEARINGS[(seed + 2 * round) % #HEARINGS + 1], case[4], case.min_gap)
          move_a_door(scene)
        end
      end
      assert.is_true(bent > 0)
    end)
  end
end)
