local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

describe("a method that is called with a dot on its own kind", function()
  local _, guard, thief = sight_fixture.new()

  for _, method in ipairs { "sees", "can_see", "explain", "memory", "alert", "bearing", "side", "turn_toward" } do
    it("names the slip: " .. method, function()
      expect.error_with({ "with a colon", "agent:" .. method .. "(" }, function()
        guard[method](thief)
      end)
    end)
  end

  it("names the slip when more arguments follow, and for a vec", function()
    expect.error_with({ "with a colon" }, function()
      guard.turn_toward(thief, 30)
    end)
    expect.error_with({ "with a colon", "vec:distance(" }, function()
      guard.position.distance(thief.position)
    end)
  end)

  it("is not suspected when there was a colon, or the function is no method", function()
    assert.not_matches(
      "with a colon",
      expect.error_with({ "target" }, function()
        guard:sees()
      end)
    )
    assert.not_matches(
      "with a colon",
      expect.error_with({ "forward" }, function()
        perception.bearing(guard)
      end)
    )
  end)
end)
