local Random = require "spec.support.random"
local expect = require "spec.support.expect"
local memory = require "spec.support.memory"
local perception = require "perception"

local has_ffi, ffi = pcall(require, "ffi")

-- Tells -0 from 0.
local function bits_of(...)
  local texts = {}
  for index, number in ipairs { ... } do
    texts[index] = ("%.17g"):format(number)
  end
  return table.concat(texts, " ")
end

local function state_of(agent)
  return bits_of(agent:pose()) .. " " .. bits_of(agent.forward:unpack()) .. " " .. bits_of(agent.eye:unpack())
end

describe("a group", function()
  local world, a, b, c, group
  before_each(function()
    world = perception.world()
    a = world:add_agent { name = "a", position = { 1, 2, 3 }, heading = 4 }
    b, c = world:add_agent { name = "b" }, world:add_agent { name = "c" }
    group = world:group { a, false, b }
  end)

  it("is made from a list or a size", function()
    assert.same({ 3, 5, 0, 0 }, { #group, #world:group(5), #world:group(0), #world:group {} })
    assert.same({ a, nil, b }, { group:get(1), group:get(2), group:get(3) })
    assert.is_nil(world:group(5):get(5))
  end)

  it("gives an agent one slot, which it may leave for another", function()
    expect.error_with({ "'agent'", 'agent "a"', "already in slot 1" }, function()
      group:set(3, a)
    end)
    assert.equal(b, group:get(3))
    group:set(1, a)
    group:set(1, c)
    group:set(2, a)
    group:set(3, nil)
    assert.same({ c, a }, { group:get(1), group:get(2), group:get(3) })
    assert.equal(a, world:group({ a }):get(1))
  end)

  it("refuses wrong arguments by name", function()
    c:remove()
    local stranger = perception.world():add_agent {}
    for _, case in ipairs {
      { "'size' must be a whole number", world.group, world, 1.5 },
      { "'agents' must be a list of agents", world.group, world, "many" },
      { "'agents[2]' is agent \"a\", which is already in slot 1", world.group, world, { a, a } },
      { "'agents[1]' must be an agent", world.group, world, { 1 } },
      { "'slot' must be a whole number from 1 to 3", group.set, group, 4, a },
      { "'slot'", group.get, group, 0 },
      { "has been removed", group.set, group, 2, c },
      { "another world", group.set, group, 2, stranger },
      { "'poses' must be a flat list", group.set_poses, group, 7 },
      { "12 in all, got 13", group.set_poses, group, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } },
      { "'poses[9]'", group.set_poses, group, { 0, 0, 0, 0 } },
      { "'poses[10]'", group.set_poses, group, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 2e12, 0, 0 } },
      { "'poses[11]'", group.set_poses, group, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "1", 0 } },
      { "'poses[12]' must be a finite", group.set_poses, group, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1 / 0 } },
      { "'list'", group.nearest_targets, group, 7 },
    } do
      expect.error_with({ case[1] }, function()
        case[2](case[3], case[4], case[5])
      end)
    end
    assert.same({ 1, 2, 3, 4 }, { a:pose() })
    assert.is_nil(group:get(2))
  end)

  it("does not read the numbers of empty slots and removed agents", function()
    b:remove()
    group:set_poses { 5, 6, 7, 8, "junk", 0 / 0, nil, {}, 0 / 0 }
    assert.same({ 5, 6, 7, 8 }, { a:pose() })
    assert.same({ 0, 0, 0, 0 }, { b:pose() })
    assert.is_nil(group:get(3))
  end)

  it("does not take a new agent for the removed one whose place it has", function()
    local many = world:group(100)
    for slot = 1, #many do
      many:set(slot, world:add_agent { position = { 9, 9 } })
      many:get(slot):remove()
      collectgarbage()
    end
    for _ = 1, #many do
      world:add_agent {}
    end
    many:set_poses()
    assert.same({}, world:agents_within({ 9, 9 }, 1))
    assert.is_nil(many:get(1))
  end)

  it("copies a pose into the buffer when a slot is given its agent", function()
    a.position, b.position = { 9, 9 }, { 8, 8 }
    group:set(3, b)
    b.position = { 7, 7 }
    group:set_poses()
    assert.same({ { 1, 2, 3, 4 }, { 8, 8, 0, 0 } }, { { a:pose() }, { b:pose() } })
    assert.equal(group:pointer(), group:pointer())
  end)

  it("cannot be changed from a rule, but can be read", function()
    local results = {}
    local function rule()
      results = { pcall(group.set, group, 2, c), pcall(group.set_poses, group), (pcall(group.nearest_targets, group)) }
    end
    a.vision = { range = 10, rule = rule }
    world:update(1)
    assert.same({ false, false, true }, results)
  end)

  it("is collected while its world lives", function()
    assert.equal(
      0,
      memory.survivors_of(function()
        local lent = world:group { a }
        lent:pointer()
        return { lent, world:group(10) }
      end)
    )
    world:update(1)
  end)

  it("makes no garbage", function()
    local poses, list = { 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4 }, {}
    a.vision = { range = 10 }
    world:update(1)
    assert.equal(
      0,
      memory.garbage_of(function(round)
        group:set(2, round % 2 == 0 and c or nil)
        group:set_poses(poses)
        group:set_poses()
        return group:nearest_targets(list), group:get(1), group:pointer(), a:nearest_target()
      end)
    )
  end)

  for _, axes in ipairs { "screen", "z-up", "y-up", "unity" } do
    it("gives the bits that setting each field does, in " .. axes, function()
      local random, headings = Random.new(7), { 0.0, -1 / math.huge, 5e-324, -1e-300, 1e9, -1e9 }
      for eighth = -24, 24 do
        for _, nudge in ipairs { 1, 1 - 2 ^ -53, 1 + 2 ^ -52 } do
          headings[#headings + 1] = 45.0 * eighth * nudge
        end
      end
      for _ = 1, 2000 do
        headings[#headings + 1] = random:real(-1, 1) * random:pick { 1, 360, 360, 1e5, 1.01e9 }
      end
      table.insert(headings, 1000, -1e300) -- its neighbours go the slow way too, so it is kept from the others
      world = perception.world { axes = axes }
      local model, agents, poses, expected = world:add_agent { eye_height = 0.3 }, {}, {}, {}
      for slot, heading in ipairs(headings) do
        agents[slot] = world:add_agent { eye_height = 0.3, forward = { 1, 1, 1 } }
        model.position, model.heading = { random:real(-1e12, 1e12), random:real(-9, 9), slot }, heading
        poses[4 * slot - 3], poses[4 * slot - 2], poses[4 * slot - 1], poses[4 * slot] = model:pose()
        expected[slot] = state_of(model)
      end
      group = world:group(agents)
      local function check_after(move, ...)
        group:set_poses()
        move(...)
        for slot, agent in ipairs(agents) do
          assert.equal(expected[slot], state_of(agent))
        end
      end
      check_after(group.set_poses, group, poses)
      check_after(world.set_poses, world, agents, poses)
      check_after(world:group(agents).set_poses, world:group(agents))
    end)
  end

  if has_ffi then
    it("takes what LuaJIT writes to its buffer, unless a number is bad", function()
      local buffer = ffi.cast("double *", group:pointer())
      assert.same({ 1, 2, 3, 4 }, { buffer[0], buffer[1], buffer[2], buffer[3] })
      buffer[0], buffer[4], buffer[9] = 10, 0 / 0, 1 / 0
      expect.error_with({ "the y of slot 3 in the buffer", "1e12" }, function()
        group:set_poses()
      end)
      assert.equal(1, a.position.x)
      buffer[9] = 20
      group:set_poses()
      assert.same({ 10, 20 }, { a.position.x, b.position.y })
    end)

    it("keeps a buffer that was asked for, once it is gone and the world is closed", function()
      local buffer = ffi.cast("double *", world:group(100000):pointer())
      buffer[399999] = 7
      memory.collect()
      world:close()
      memory.collect()
      assert.equal(7, buffer[399999])
    end)
  end
end)

describe("the nearest target", function()
  local function by_brute_force(agent)
    local nearest, least = false, math.huge
    for _, target in ipairs(agent:visible_targets()) do
      if (target.eye - agent.eye):length_squared() < least then
        nearest, least = target, (target.eye - agent.eye):length_squared()
      end
    end
    return nearest, math.sqrt(least)
  end

  it("is the nearest visible one as they stand now, and the oldest of equals", function()
    local random, world, agents, found = Random.new(3), perception.world(), {}, 0
    local function place()
      return { random:whole(0, 9), random:whole(0, 9), random:whole(0, 1) }
    end
    for slot = 1, 120 do
      local vision = random:maybe(0.8, { range = 3, fov = 120 })
      agents[slot] = world:add_agent { position = place(), eye_height = slot % 2, team = slot % 3, vision = vision }
    end
    local group, list = world:group(agents), { [121] = "stale" }
    for _ = 1, 20 do
      world:update(1)
      for _ = 1, 3 do
        local moved = group:get(random:whole(1, #group)) or world:add_agent {}
        moved.position = place()
        random:pick(agents):remove()
      end
      assert.equal(list, group:nearest_targets(list))
      assert.equal(120, #list)
      for slot, agent in ipairs(agents) do
        local target, distance = by_brute_force(agent)
        assert.equal(target, list[slot])
        assert.equal(target or nil, (agent:nearest_target()))
        assert.equal(target and distance or nil, (select(2, agent:nearest_target())))
        found = found + (target and 1 or 0)
      end
    end
    assert.is_true(found > 500)
  end)
end)
