local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local perception = require "perception"

describe("an agent's ignore", function()
  local world, truck, rider, walker
  before_each(function()
    world = perception.world()
    truck = world:add_box { size = { 2, 2 } }
    rider = world:add_agent { name = "rider", team = 1, vision = { range = 10 }, ignore = truck }
    walker = world:add_agent { position = { 5, 0 }, radius = 0.5, vision = { range = 10 } }
  end)

  it("lets it see out, and nobody see in", function()
    world:update(0.1)
    assert.is_true(rider:sees(walker) and rider:can_see(walker) and rider:can_see { 0, 7 })
    assert.equal(1, rider:explain(walker).strength)
    assert.equal(truck, walker:explain(rider).obstacle)
    assert.is_false(walker:sees(rider))
    assert.same({ 1, rider }, { world:danger(walker, { 0, 4 }) })
    assert.same({}, world:check())
    rider.ignore = nil
    world:update(0.1)
    assert.is_false(rider:sees(walker))
    assert.matches("inside", world:check()[1])
  end)

  it("clears its views, scans, fog and lights, but not those of others", function()
    local light = world:add_light { follows = rider, range = 10 }
    local fog = world:fog { team = 1, columns = 8, rows = 8 }
    world:add_wall { points = { 7, -9, 7, 9 } }
    world.ambient = 0
    for _, source in ipairs { rider, light } do
      assert.is_true(source:view():contains { 6, 0 } and source:view({ method = "rays" }):contains { 6, 0 })
      assert.is_false(source:view():contains { 8, 0 })
      assert.is_true(source:view({ target_height = -1 }):contains { 6, 0 })
      assert.near(7, source:scan({ rays = 1 })[1], 1e-9)
    end
    fog:update()
    assert.same({ "visible", "hidden" }, { fog:get(6, 1), (fog:get(8, 1)) })
    assert.equal(0.5, world:light_at { 5, 0 })
    assert.is_false(walker:view():contains { -3, 0 })
    light.follows = nil
    assert.equal(0, world:light_at { 5, 0 })
  end)

  it("takes away the dimming of see-through cover", function()
    truck.opacity = 0.5
    assert.equal(1, rider:explain(walker).strength)
    assert.equal(0.5, walker:explain(rider).strength)
  end)

  it("reads back as it was given, without removed obstacles", function()
    local trailer = world:add_box { position = { -3, 0 }, size = { 2, 2 } }
    assert.equal(truck, rider.ignore)
    assert.is_nil(walker.ignore)
    walker.ignore = { trailer, truck }
    assert.same({ trailer, truck }, walker.ignore)
    truck:remove()
    assert.is_nil(rider.ignore)
    walker:remove()
    assert.same({ trailer }, walker.ignore)
  end)

  it("does not pass to an obstacle or an agent that is made later", function()
    for _ = 1, 300 do
      truck:remove()
      walker:remove()
      truck, walker = world:add_box { size = { 2, 2 } }, world:add_agent { position = { 5, 0 } }
      assert.is_nil(walker.ignore)
      assert.is_false(rider:can_see(walker))
      rider.ignore, walker.ignore = truck, truck
      world:update(0.1)
      collectgarbage("step", 100)
    end
  end)

  it("keeps each agent's list while those of others are replaced", function()
    local random, boxes, agents, lists = Random.new(1), {}, {}, {}
    for i = 1, 12 do
      boxes[i], agents[i] = world:add_box { size = { 1, 1 } }, world:add_agent {}
    end
    for _ = 1, 300 do
      local chosen, list = random:whole(1, 12), {}
      for i = 1, random:whole(0, 9) do
        list[i] = random:pick(boxes)
      end
      agents[chosen].ignore, lists[chosen] = list, list[1] and list
      for i, agent in ipairs(agents) do
        assert.same(lists[i], agent.ignore)
      end
    end
    world:update(0.1)
  end)

  it("refuses anything but obstacles of its world, and is then unchanged", function()
    for _, bad in ipairs { "truck", walker, { truck, 7 }, perception.world():add_box { size = { 1, 1 } } } do
      expect.error_with({ "ignore" }, function()
        rider.ignore = bad
      end)
      assert.equal(truck, rider.ignore)
    end
  end)
end)
