local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

-- Returns the profiles, and a function that saves new text and reloads.
local function open_rules(text)
  local profiles, reload = assert(perception.load_rules("rules.lua", {
    read = function()
      return text, "no such file"
    end,
  }))
  return profiles, function(new_text)
    text = new_text
    return reload()
  end
end

local function eyes(range)
  return ("return { eyes = vision { range = %d } }"):format(range)
end

describe("reload", function()
  it("changes a profile under its agents in every world, and under what extends it", function()
    local profiles, save = open_rules(eyes(3))
    local before = profiles.eyes
    local world, guard, thief = sight_fixture.new(before)
    local _, captain, other_thief = sight_fixture.new { extends = before, fov = 90 }
    world:update(0.1)
    assert.is_false(guard:sees(thief))
    assert.is_true(save(eyes(8)))
    world:update(0.1)
    assert.is_true(guard:sees(thief))
    assert.is_true(captain:can_see(other_thief))
    assert.is_false(captain:can_see { -5, 0 })
    assert.equal(before, profiles.eyes)
    assert.is_true(save(eyes(4)))
    collectgarbage()
    assert.is_false(captain:can_see(other_thief))
  end)

  it("changes rules, hearing and awareness, and keeps memories", function()
    local template = [[return {
      eyes = vision { range = 10, rule = function() return %g end },
      ears = hearing { sensitivity = %g },
      wits = awareness { fill_time = %g, states = { %s = 0.2 } },
    }]]
    local profiles, save = open_rules(template:format(1, 1, 4, "wary"))
    local world, guard, thief = sight_fixture.new(profiles.eyes)
    guard.hearing, guard.awareness = profiles.ears, profiles.wits
    world:update(1)
    assert.equal("wary", guard:memory(thief).state)
    assert.is_true(save(template:format(0.5, 3, 8, "uneasy")))
    world:noise { position = thief, source = thief, range = 2, level = 0.5 }
    world:update(1)
    assert.near(1 / 4 + 0.5 / 8 + 0.5, guard:memory(thief).level, 1e-12)
    assert.equal("uneasy", guard:memory(thief).state)
  end)

  it("lets two names for one profile part, and adds new names", function()
    local profiles, save = open_rules("local v = vision { range = 3 } return { a = v, b = v }")
    local text = "local v = vision { range = 3 } return { a = v, b = vision { extends = v, range = 8 }, c = v }"
    assert.is_true(save(text))
    for name, sees in pairs { a = false, b = true, c = false } do
      local _, guard, thief = sight_fixture.new(assert(profiles[name]))
      assert.equal(sees, guard:can_see(thief))
    end
  end)

  for words, text in pairs {
    ["rules.lua:2: "] = "return { eyes = vision { range = 1 },\n ears = hearing { sensitivity = -1 } }",
    ["rules.lua:1: 'ears' has gone"] = "return { eyes = vision { range = 1 }, new = hearing {} }",
    ["rules.lua:2: 'ears' has gone.*'eras'"] = "return { eyes = vision { range = 1 },\n eras = hearing {} }",
    ["rules.lua:2: 'ears' is in use as hearing"] = "return { eyes = vision { range = 1 },\n ears = awareness {} }",
    ["rules.lua: no such file"] = false,
  } do
    it("keeps all the old rules on " .. words, function()
      local profiles, save = open_rules("return { eyes = vision { range = 8 }, ears = hearing {} }")
      local _, guard, thief = sight_fixture.new(profiles.eyes)
      local ok, message = save(text or nil)
      assert.is_nil(ok)
      assert.matches("^" .. words, message)
      assert.is_true(guard:can_see(thief))
      assert.is_nil(profiles.new)
      assert.is_true(save("return { eyes = vision { range = 2 }, ears = hearing {} }"))
      assert.is_false(guard:can_see(thief))
    end)
  end

  it("may be called by a handler, but not by a rule", function()
    local profiles, save = open_rules(eyes(8))
    local function shorten()
      save(eyes(2))
    end
    local world, guard, thief = sight_fixture.new { extends = profiles.eyes, rule = shorten }
    expect.error_with({ "rule" }, function()
      world:update(0.1)
    end)
    assert.is_true(guard:can_see(thief))
    guard.vision = profiles.eyes
    guard:on("enter", shorten)
    world:update(0.1)
    assert.is_false(guard:can_see(thief))
  end)
end)
