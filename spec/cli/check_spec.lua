local command = require "spec.cli.command"
local scene = command.scene

describe("perception check", function()
  it("tells rule files from scenes, and carries on after a bad one", function()
    local result = command.run("check bad.lua good.lua levels/s.lua", {
      ["bad.lua"] = "return {\n eyes = vision { rnage = 5 },\n}",
      ["good.lua"] = "return { eyes = vision { range = 5 } }",
      ["levels/r.lua"] = "return { ears = hearing {} }",
      ["levels/s.lua"] = "\239\187\191" .. scene 'rules = "r.lua",\r\nagents = { agent { hearing = "ears" } }',
    })
    assert.equal(1, result.code)
    assert.matches("^bad%.lua:2: [^\n]*'range'[^\n]*\ngood%.lua: ok\nlevels/s%.lua: ok\n$", result.out)
  end)

  it("warns of a likely mistake without failing", function()
    local text =
      scene 'obstacles = { box { size = { 2, 2 } } },\nagents = { agent { name = "Ada", vision = { range = 5 } } }'
    local result = command.run("check s.lua", { ["s.lua"] = text })
    assert.equal(0, result.code)
    assert.matches("^s%.lua:3: warning: [^\n]*Ada", result.out)
  end)

  local RULES = [[return { eyes = vision { range = 5 },
    broken = vision { range = 5, rule = function(_, target) return target.data.a.b end },
    endless = vision { range = 5, rule = function() while true do end end } }]]
  local function watched_by(profile)
    return scene('rules = "r.lua",\nagents = { agent { vision = "' .. profile .. '" }, agent { position = { 1, 0 } } }')
  end

  for _, case in ipairs {
    { "return {\n duration = 1 }", "s.lua:1:", "'version' is missing" },
    { "return {\n duration = 1,\n version = 2 }", "s.lua:3:", "'version' must be 1" },
    { scene("", "math.huge"), "s.lua:1:", "'duration' must be" },
    { scene "agnets = {}", "s.lua:2:", "did you mean 'agents'" },
    { scene 'axes = "up"', "s.lua:2:", "axes" },
    { scene "agents = { { name = 'a' } }", "s.lua:2:", "such as agent { ... }" },
    { scene "obstacles = {\ncircle {\nradius = -1 } }", "s.lua:4:", "radius" },
    { scene "agents = {\nagent {\nroute = { { 1, 2 } } } }", "s.lua:4:", "'speed' is missing" },
    {
      scene "agents = { agent { route = { speed = 1, { 1 } } } }",
      "s.lua:2:",
      "stop 1 of the 'route' must be a point",
    },
    { scene "agents = { agent { spin = 1, sweep = {} } }", "s.lua:2:", "not both" },
    { scene "agents = { agent { on = { entre = print } } }", "s.lua:2:", "did you mean 'enter'" },
    { scene "agents = { agent { name = 'a' },\nagent { name = 'a' } }", "s.lua:3:", "already used on line 2" },
    { scene "actions = { at(-1, print) }", "s.lua:2:", "0 or more" },
    { scene "actions = { at(1, function(s)\ns:get('door').heading = 1 end) }", "s.lua:3:", 'nothing is named "door"' },
    { scene "actions = { at(1, function(s)\ns:noise { position = { 0, 0 } } end) }", "s.lua:3:", "range" },
    { scene "actions = { at(1, function(s)\ns.log 'a' end) }", "s.lua:3:", "with a colon" },
    { scene 'rules = "gone.lua"', "s.lua:2:", "gone.lua" },
    { watched_by "eyse", "s.lua:3:", "did you mean 'eyes'" },
    { watched_by "broken", "r.lua:2:", "attempt to index" },
    { watched_by "endless", "r.lua:3:", "endless loop" },
    { "local a = agent {}\nwhile true do end", "s.lua:2:", "never ends" },
    {
      scene "actions = { at(1, function()\nwhile true do pcall(function() repeat until false end) end end) }",
      "s.lua:3:",
      "endless",
    },
  } do
    it("reports " .. case[2] .. " " .. case[3], function()
      local result = command.run("check s.lua", { ["s.lua"] = case[1], ["r.lua"] = RULES })
      assert.same({ 1, case[2] }, { result.code, result.out:match "^%S*" })
      command.contains(result.out, case[3])
    end)
  end
end)
