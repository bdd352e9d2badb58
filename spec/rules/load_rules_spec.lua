local expect = require "spec.support.expect"
local perception = require "perception"
local sight_fixture = require "spec.support.sight_fixture"

local GOOD = "-- страж\nreturn {\n  ['衛兵'] = vision { range = 10 },\n}\n"

local function load_text(text, path)
  return perception.load_rules(path or "rules.lua", {
    read = function()
      return text
    end,
  })
end

local function assert_refused(text, line, words, path)
  local profiles, message = load_text(text, path)
  assert.is_nil(profiles)
  assert.equal(("%s:%d"):format(path or "rules.lua", line), message:match("^(.-:%d+): "), message)
  assert.is_truthy(message:find(words, 1, true), message)
end

local function assert_loads(profiles, message)
  assert.is_table(profiles, message)
  local _, guard, thief = sight_fixture.new(profiles["衛兵"])
  assert.is_true(guard:can_see(thief))
end

describe("load_rules", function()
  it("reads a file, and names one that is missing", function()
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    file:write(GOOD)
    file:close()
    local profiles, message = perception.load_rules(path)
    os.remove(path)
    assert_loads(profiles, message)
    profiles, message = perception.load_rules(path)
    assert.is_nil(profiles)
    assert.equal(path .. ": No such file or directory", message)
  end)

  it("passes on what read says or raises", function()
    local function locked()
      return nil, "locked"
    end
    assert.same({ nil, "a.lua: locked" }, { perception.load_rules("a.lua", { read = locked }) })
    assert.is_nil((perception.load_rules("a.lua", { read = error })))
  end)

  it("takes a byte-order mark and any line ends, and counts lines alike", function()
    for _, ending in ipairs { "\n", "\r\n", "\r" } do
      assert_loads(load_text("\239\187\191" .. GOOD:gsub("\n", ending)))
      assert_refused((("\nreturn {\na = vision {\nrnage = 1 } }"):gsub("\n", ending)), 4, "did you mean 'range'?")
    end
  end)

  it("says that a file is UTF-16, or bytecode", function()
    assert_refused("\255\254" .. GOOD:gsub(".", "%0\0"), 1, "UTF-16")
    assert_refused("\254\255" .. GOOD:gsub(".", "\0%0"), 1, "UTF-16")
    assert_refused((GOOD:gsub(".", "%0\0")), 1, "UTF-16")
    assert_refused(string.dump(load_text), 1, "bytecode")
  end)

  for _, case in ipairs {
    { "return {\n a = vison { range = 1 } }", 2, "did you mean 'vision'?" },
    { "local base = vision { range = 1 }\nreturn { a = vision { extends = bsae } }", 2, "did you mean 'base'?" },
    { "return { a = vision { range = 1,\n targets = player } }", 2, 'write "player"' },
    { "\nos.exit(1)", 2, "not available" },
    { "return { a = vision {\n range = 1,\n fov = 400 } }", 3, "fov" },
    { "return { a = vision { zones = { { name = 'a', range = 1 } },\n range = -1 } }", 2, "'range'" },
    {
      "x = vision { range = 1, zones = {\n{ name = 'a', range = 1 },\n{ name = 'b',\n range = -1 } } }",
      4,
      "zones[2]",
    },
    { "x = vision { range = 1, zones = {\n{ name = 'a', range = 1,\n gian = 1 } } }", 3, "gian" },
    { "return { a = hearing { muffle = {\n wall = 2 } } }", 2, "muffle.wall" },
    { "return { a = vision {\n range = 1\n fov = 40 } }", 3, "comma" },
    { "return { a = vision { range = 1,\n targets = “the player” } }", 2, "curly quotes" },
    { "\n\nerror('too early', 0)", 3, "too early" },
    { "local a = 1\nlocal b = 2\n", 2, "returning a table" },
    { "\nreturn vision { range = 1 }", 2, "returning a table" },
    { "\nreturn { vision { range = 1 } }", 2, "needs a name" },
    { "return {\n a = hearing {},\n b = { range = 1 } }", 3, "'b' must be made by" },
  } do
    it(("gives the line, and says: %s"):format(case[3]), function()
      assert_refused(case[1], case[2], case[3])
    end)
  end

  it("gives a long path whole", function()
    assert_refused("\nreturn nothing", 2, "nothing", ("levels (1)/"):rep(12) .. "rules.lua")
  end)

  it("keeps a file's globals and libraries to itself", function()
    assert_loads(load_text("leak = 1; math.pi = 3; string.rep = nil; table.sort = nil\n" .. GOOD))
    assert.is_nil(rawget(_G, "leak"))
    assert.is_true(math.pi > 3 and string.rep ~= nil and table.sort ~= nil)
  end)

  it("stops an endless loop, even one that catches errors", function()
    assert_refused("\nwhile true do end", 2, "never ends")
    assert_refused("while true do pcall(function()\n while true do end end) end", 2, "never ends")
    assert_refused("local function spin() while true do end end\nwhile true do xpcall(spin, spin) end", 1, "never ends")
  end)

  it("leaves the game's debug hook in place", function()
    local old, mask, count = debug.gethook()
    local function hook() end
    debug.sethook(hook, "", 5000)
    load_text("while true do end")
    local after = { debug.gethook() }
    debug.sethook(old, mask, count)
    assert.same({ hook, "", 5000 }, after)
  end)

  it("raises a mistake in the call at the caller's line", function()
    expect.error_with({ "load_rules_spec.lua:", "load_rules", "path" }, function()
      perception.load_rules()
    end)
    expect.error_with({ "did you mean 'read'?" }, function()
      perception.load_rules("rules.lua", { raed = print })
    end)
  end)

  it("does not bring the core's private part into the module", function()
    assert.is_nil(perception.private)
  end)
end)
