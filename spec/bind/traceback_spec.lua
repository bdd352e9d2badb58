local sight_fixture = require "spec.support.sight_fixture"

local function innermost(problem)
  error(problem)
end

local function middle(problem)
  innermost(problem)
end

local function frame_in(func)
  return ("traceback_spec.lua:%d: in function"):format(debug.getinfo(func, "S").linedefined + 1)
end

local function unchanged(problem)
  return problem
end

for _, kind in ipairs { "handler", "rule" } do
  describe("an error two calls deep in a " .. kind, function()
    local function failing_update(problem)
      local function callback()
        middle(problem)
      end
      local world = sight_fixture.new { range = 10, rule = kind == "rule" and callback }
      world:on("enter", callback)
      return function()
        world:update(0)
      end
    end

    it("keeps its frames under xpcall, after its own message", function()
      local _, message = xpcall(failing_update "oops", unchanged)
      assert.matches("^[^\n]*traceback_spec.lua:4: oops\n", message)
      assert.matches(frame_in(innermost) .. " 'innermost'", message, 1, true)
      assert.matches(frame_in(middle) .. " 'middle'", message, 1, true)
    end)

    it("keeps its frames in a coroutine", function()
      local _, message = coroutine.resume(coroutine.create(failing_update "oops"))
      assert.matches(frame_in(middle), message, 1, true)
    end)

    it("is only its own message under pcall", function()
      assert.matches("^[^\n]*traceback_spec.lua:4: oops$", (select(2, pcall(failing_update "oops"))))
    end)

    it("passes unchanged if it is not a string", function()
      local problem = {}
      assert.equal(problem, (select(2, xpcall(failing_update(problem), unchanged))))
    end)
  end)
end

describe("an error deep in a recursion", function()
  it("shows only the innermost frames", function()
    local function descend(depth)
      return depth == 0 and innermost "oops" or 1 + descend(depth - 1)
    end
    local world = sight_fixture.new()
    world:on("enter", function()
      descend(1000)
    end)
    local _, message = xpcall(function()
      world:update(0)
    end, unchanged)
    assert.matches("oops.*descend.*\n\t%.%.%.$", message)
    assert.equal(22, select(2, message:gsub("\n", "")))
  end)
end)
