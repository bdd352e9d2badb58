local expect = require "spec.support.expect"
local perception = require "perception"

local function level(hearing)
  local world = perception.world()
  local guard = world:add_agent { name = "guard", team = "guards", hearing = hearing, awareness = {} }
  local thief = world:add_agent { name = "thief", position = { 4, 0 }, layer = "thieves" }
  return world, guard, thief
end

-- The reason that explain_noise gives, once a real noise has agreed with it.
local function reason_for(world, guard, noise)
  local report, strength = guard:explain_noise(noise), nil
  local stop = guard:on("hear", function(_, told)
    strength = told.strength
  end)
  world:noise(noise)
  world:update(0)
  stop()
  assert.same({ report.heard, report.strength }, { strength ~= nil, strength or 0 })
  return report.reason, report
end

describe("a hearing", function()
  it("filters by team and by layer, but not a noise with no source", function()
    local world, guard, thief = level { allies = false, targets = "thieves" }
    assert.equal("heard", reason_for(world, guard, { source = thief, range = 5 }))
    thief.team = "guards"
    assert.equal("filtered", reason_for(world, guard, { source = thief, range = 5 }))
    thief.team, thief.layer = nil, "cats"
    assert.equal("filtered", reason_for(world, guard, { source = thief, range = 5 }))
    assert.equal("heard", reason_for(world, guard, { position = thief, range = 5 }))
  end)

  it("fades with far_gain, and does not hear a strength of 0", function()
    local world, guard, thief = level { far_gain = 0, sensitivity = 2 }
    assert.equal(0.75, select(2, reason_for(world, guard, { source = thief, range = 8 })).strength)
    assert.equal(1, select(2, reason_for(world, guard, { source = thief, range = math.huge })).strength)
    assert.equal(1, select(2, reason_for(world, guard, { position = guard, range = 0 })).strength)
    assert.equal("out_of_range", reason_for(world, guard, { source = thief, range = 2 }))
  end)

  it("names the first obstacle on the straight line, even at an infinite range", function()
    local world, guard, thief = level { muffle = { default = 0 } }
    world:add_wall { points = { 1, -1, 1, 1 } }
    local first = world:add_wall { name = "screen", points = { 3, -1, 3, 1 }, opacity = 0 }
    local reason, report = reason_for(world, guard, { source = thief, range = math.huge })
    assert.equal("muffled", reason)
    assert.equal(first, report.obstacle)
    assert.matches("guard.* does not hear.*screen", tostring(report))
  end)

  it("gives its rule the noise, and multiplies by the result", function()
    local function rule(listener, noise)
      assert.same({ "guard", 4, 0.5 }, { listener.name, noise.path_length, noise.strength })
      return noise.data.factor
    end
    local world, guard, thief = level { far_gain = 0, rule = rule }
    assert.equal("rule", reason_for(world, guard, { source = thief, range = 8, data = { factor = false } }))
    assert.is_nil(guard:memory(thief))
    assert.equal("heard", reason_for(world, guard, { source = thief, range = 8, data = { factor = 0.5 } }))
    assert.equal(0.125, guard:memory(thief).level)
  end)

  it("loses nothing when its rule fails or changes the world", function()
    local world, guard, thief, act
    world, guard, thief = level {
      rule = function()
        return act()
      end,
    }
    world:noise { source = thief, range = 8 }
    for words, action in pairs {
      ["must return"] = function()
        return "loud"
      end,
      ["inside a rule"] = function()
        thief:remove()
      end,
    } do
      act = action
      expect.error_with({ words }, function()
        world:update(0)
      end)
    end
    assert.is_nil(guard:memory(thief))
    act = function() end
    world:update(0)
    assert.equal(0.5, guard:memory(thief).level)
  end)

  it("is reloaded from a rule file, and inherits allies = false", function()
    local text = "local base = hearing { allies = false } return { ears = hearing { extends = base, %s } }"
    local fields = ""
    local rules, reload = assert(perception.load_rules("rules", {
      read = function()
        return text:format(fields)
      end,
    }))
    local world, guard, thief = level(rules.ears)
    world:add_wall { points = { 2, -1, 2, 1 } }
    fields = "around = 'default', rule = function(_, noise) return 1 / noise.path_length end"
    assert(reload())
    assert.near(1 / math.sqrt(20), select(2, reason_for(world, guard, { source = thief, range = 8 })).strength, 1e-12)
    assert.is_false(rules.ears.allies)
  end)

  it("refuses nonsense, naming the field", function()
    for field, value in pairs { around = 1, min_gap = -1, far_gain = 0 / 0, allies = 1, targets = { 1 }, rule = "" } do
      expect.error_with({ field }, function()
        perception.hearing { [field] = value }
      end)
    end
  end)

  it("has its unused layers listed by world:check", function()
    local sentences = table.concat(level({ around = "wal", targets = "theives" }):check(), "\n")
    assert.matches("'around' names the layer \"wal\"", sentences)
    assert.matches("'targets' names the layer \"theives\"", sentences)
  end)
end)
