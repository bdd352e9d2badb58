local crowds = require "spec.host.crowd.run"
local pinned = require "spec.host.crowd.pinned"
local scenes = require "spec.host.crowd.scenes"

describe("the scripted crowds", function()
  it("have the pinned hash, and every scene and every kind of event adds to it", function()
    local hash, totals = crowds.run {}
    for _, scene in ipairs(scenes) do
      local counts = totals[scene.name]
      assert(counts.enter >= 1000 and counts.leave >= 100, "too few sightings in the scene: " .. scene.name)
    end
    for _, kind in ipairs { "hide", "reveal", "hear", "state", "rule" } do
      assert(totals["rules, intervals and budgets"][kind] >= 100, "too few of the kind: " .. kind)
    end
    assert.equal(pinned, hash)
  end)
end)
