local PairedWorld = require "spec.support.paired_world"
local RandomScene = require "spec.support.random_scene"

local function answers_to(lines, paired)
  local answers = {}
  for i, line in ipairs(lines) do
    local a, b = paired:point(line[1]), paired:point(line[2])
    local _, blocker = paired.world:line_of_sight(a, b)
    local hit = paired.world:raycast(a, { b[1] - a[1], b[2] - a[2], 0.5 })
    answers[i] = { blocker and blocker.name, hit and hit.obstacle.name, hit and hit.distance }
  end
  return answers
end

local function random_lines(scene, count)
  local lines = {}
  for i = 1, count do
    lines[i] = { scene:place(), scene:place() }
  end
  return lines
end

describe("the named blocker and the hit", function()
  for _, style in ipairs { "whole", "fractional", "large" } do
    it(("depend only on what a %s world holds, not on its past"):format(style), function()
      for seed = 1, 4 do
        local scene = RandomScene.new(style, seed)
        local lines = random_lines(scene, 100)
        for _ = 1, 30 do
          for _ = 1, scene.style.obstacles / 9 do
            scene:change_obstacle()
          end
          answers_to(random_lines(scene, 20), scene.paired)
          scene.paired.world:update(0.1)
        end
        local answers = answers_to(lines, scene.paired)
        answers_to(random_lines(scene, 500), scene.paired)
        assert.same(answers, answers_to(lines, scene.paired))

        local fresh = PairedWorld.new(scene.paired.axes)
        for _, obstacle in ipairs(scene.paired.obstacles) do
          fresh:add(obstacle)
        end
        assert.same(answers, answers_to(lines, fresh))
      end
    end)
  end
end)
