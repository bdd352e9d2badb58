local expect = require "spec.support.expect"
local perception = require "perception"
local space = require "spec.support.space"
local vec = perception.vec

local X, Y, Z, ORIGIN = vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1), vec(7, -3, 2)
local CONVENTIONS = {
  { axes = "screen", up = Z, ahead = X, quarter = Y, left = -Y },
  { axes = "z-up", up = Z, ahead = X, quarter = Y, left = Y },
  { axes = "y-up", up = Y, ahead = Z, quarter = X, left = X },
  { axes = "unity", up = Y, ahead = Z, quarter = X, left = -X },
}

for _, convention in ipairs(CONVENTIONS) do
  local axes, up, ahead, left = convention.axes, convention.up, convention.ahead, convention.left

  describe(("%q axes"):format(axes), function()
    it("have exact directions and headings at multiples of 90", function()
      local directions = { ahead, convention.quarter, -ahead, -convention.quarter }
      for quarters = -8, 8 do
        local direction = directions[quarters % 4 + 1]
        assert.equal(direction, perception.direction(90 * quarters, axes))
        assert.equal(90 * quarters % 360, perception.heading(direction * 3 + up, axes))
      end
    end)

    it("make direction and heading each other's inverse", function()
      for heading = -359.5, 720, 13 do
        local direction = perception.direction(heading, axes)
        expect.vector(space.to_world(axes, space.forward(axes, heading)), direction, 1e-14)
        assert.near(heading % 360, perception.heading(direction, axes), 1e-12)
      end
    end)

    it("keep a heading just short of a full turn under 360", function()
      local heading = perception.heading(ahead - convention.quarter * 1e-20, axes)
      assert.is_true(heading >= 0 and heading < 360)
    end)

    it("tell the side and bearing, whatever the height", function()
      for _, case in ipairs {
        { ahead, "center", 0 },
        { -ahead, "center", 180 },
        { left, "left", -90 },
        { -left, "right", 90 },
        { ahead - left, "right", 45 },
        { left - ahead, "left", -135 },
      } do
        local target = ORIGIN + case[1] * 4 + up * 9
        assert.equal(case[2], perception.side(ORIGIN, ahead * 2 + up, target, axes))
        assert.near(case[3], perception.bearing(ORIGIN, ahead * 2 + up, target, axes), 1e-12)
      end
    end)

    it("measure slope from up", function()
      assert.equal(0, perception.slope(up * 3, axes))
      assert.near(26.565, perception.slope(up - ahead * 0.5, axes), 5e-4)
      assert.near(90, perception.slope(left, axes), 1e-12)
      assert.near(180, perception.slope(-up, axes), 1e-12)
    end)

    it("orient an agent", function()
      local agent = perception.world({ axes = axes }):add_agent { position = ORIGIN, eye_height = 2 }
      assert.equal(ahead, agent.forward)
      assert.equal(ORIGIN + up * 2, agent.eye)
      assert.equal("left", agent:side(ORIGIN + left))
      assert.near(45, agent:bearing(ORIGIN + ahead - left), 1e-12)
      agent:turn_toward(ORIGIN + convention.quarter * 5)
      assert.near(90, agent.heading, 1e-12)
    end)
  end)
end

describe("axes", function()
  it("default to the screen's", function()
    assert.equal("right", perception.side({ 0, 0 }, X, { 1, 1 }))
    assert.near(45, perception.bearing({ 0, 0 }, X, { 1, 1 }), 1e-12)
    assert.equal(Y, perception.direction(90))
    assert.equal(270, perception.heading { 0, -2 })
    assert.equal("right", perception.world():add_agent({ position = { 0, 0 } }):side { 1, 1 })
  end)

  it("differ in handedness between Unity and OpenGL", function()
    assert.equal("right", perception.side({ 0, 0, 0 }, Z, { 1, 0, 1 }, "unity"))
    assert.equal("left", perception.side({ 0, 0, 0 }, Z, { 1, 0, 1 }, "y-up"))
  end)
end)
