local event_log = require "spec.support.event_log"
local expect = require "spec.support.expect"
local perception = require "perception"

describe("who looks in an update:", function()
  local world, thief, looked
  before_each(function()
    world = perception.world()
    thief = world:add_agent { name = "thief", position = { 5, 0 }, layer = "player" }
  end)

  local function note_look(observer)
    looked[#looked + 1] = observer
  end

  local function add_observers(count, interval)
    local observers = {}
    for i = 1, count do
      local vision = { range = 10, targets = "player", interval = interval, rule = note_look }
      observers[i] = world:add_agent { name = tostring(#world:agents()), position = { 0, 0 }, vision = vision }
    end
    return observers
  end

  local function update(dt, budget)
    looked = {}
    world:update(dt, budget)
    return looked
  end

  describe("with an interval,", function()
    it("of 0, everyone, even if no time passes", function()
      add_observers(2)
      expect.names("1 2", update(0))
      expect.names("1 2", update(0))
    end)

    it("all at first, then each once an interval, spread out", function()
      local observers, last, busiest = add_observers(64, 1), {}, 0
      assert.equal(64, #update(1 / 8))
      for tick = 1, 40 do
        busiest = math.max(busiest, #update(1 / 8))
        for _, observer in ipairs(looked) do
          assert.equal(8, last[observer] and tick - last[observer] or 8)
          last[observer] = tick
        end
      end
      for _, observer in ipairs(observers) do
        assert.is_true(last[observer] > 32)
      end
      assert.is_true(busiest <= 16, busiest)
    end)

    it("at a rate that does not drift with the frame time", function()
      add_observers(1, 0.1)
      local looks = 0
      for _ = 1, 1000 do
        looks = looks + #update(0.03)
      end
      assert.near(300, looks, 2)
    end)

    it("once after a long pause, with no burst to catch up", function()
      add_observers(1, 1)
      update(0.01)
      assert.equal(1, #update(1000))
      assert.is_true(#update(0.01) + #update(0.01) + #update(0.01) <= 1)
    end)

    it("nobody in between, so that sightings hold", function()
      local guard = add_observers(1, 100)[1]
      update(0)
      thief.position = { 50, 0 }
      update(0)
      assert.is_true(guard:sees(thief))
      update(100)
      assert.is_false(guard:sees(thief))
    end)

    it("a newcomer at once", function()
      add_observers(1, 100)
      update(0)
      add_observers(1, 100)
      expect.names("2", update(0))
    end)

    it("those whose look a rule's error discarded", function()
      add_observers(2, 100)
      looked = nil
      expect.error_with({ "looked" }, function()
        world:update(1)
      end)
      expect.names("1 2", update(0))
    end)
  end)

  describe("with a budget,", function()
    it("the longest waiting, and of those the oldest", function()
      add_observers(5)
      for _, expected in ipairs { "1 2", "3 4", "1 5", "2 3", "1 4" } do
        expect.names(expected, update(0.1, 2))
      end
      expect.names("1 2 3 4 5", update(0.1, 99))
    end)

    it("nobody if it is 0", function()
      add_observers(2)
      expect.names("", update(0.1, 0))
    end)

    it("only observers that are enabled and due", function()
      add_observers(1, 100)
      add_observers(1)[1].enabled = false
      add_observers(1)
      for _, expected in ipairs { "1", "3", "3", "3" } do
        expect.names(expected, update(0, 1))
      end
    end)
  end)

  it("disabling and removal end sightings whatever the interval or budget", function()
    local observers = add_observers(3, 100)
    update(0)
    local take = event_log.listen(world)
    observers[1].enabled = false
    observers[2]:remove()
    update(0, 0)
    assert.same({ "leave 1 thief", "leave 2 thief" }, take())
    thief.enabled = false
    update(0, 0)
    assert.same({ "leave 3 thief", "hide thief nil" }, take())
  end)
end)
