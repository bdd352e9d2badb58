local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

describe("lose_strength", function()
  it("keeps only a target that is already seen, while it is stronger than that", function()
    for _, max_targets in ipairs { false, 1 } do
      local world, guard, thief =
        sight_fixture.new { range = 10, min_strength = 0.5, lose_strength = 0.25, max_targets = max_targets }
      for _, step in ipairs {
        { 0.5, false },
        { 0.6, true },
        { 0.5, true },
        { 0.3, true },
        { 0.25, false },
        { 0.4, false },
      } do
        thief.visibility = step[1]
        assert.equal(step[2], guard:explain(thief).visible)
        world:update(0.1)
        assert.equal(step[2], guard:sees(thief))
      end
    end
  end)

  it("decides whether a target that is seen has become too dark", function()
    local world, guard, thief = sight_fixture.new { range = 10, min_strength = 0.5, lose_strength = 0.25 }
    world:update(0.1)
    thief.visibility, world.ambient = 0.4, 0.5
    assert.equal("too_dark", guard:explain(thief).reason)
    assert.matches("lose_strength 0.25", tostring(guard:explain(thief)))
    world:update(0.1)
    assert.equal("too_faint", guard:explain(thief).reason)
    assert.matches("min_strength 0.5", tostring(guard:explain(thief)))
  end)

  it("is never more than min_strength, which is its default", function()
    local parent = perception.vision { range = 1, min_strength = 0.5 }
    assert.equal(0.5, parent.lose_strength)
    assert.equal(0.5, perception.vision({ extends = parent, lose_strength = 0.7 }).lose_strength)
    assert.equal(0.7, perception.vision({ extends = parent, min_strength = 0.7 }).lose_strength)
    expect.error_with({ "lose_strength" }, function()
      perception.vision { range = 1, lose_strength = -1 }
    end)
  end)
end)
