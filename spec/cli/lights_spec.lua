local command = require "spec.cli.command"
local scene = command.scene

local function play(body)
  local result = command.run("run s.lua --svg a.svg --html a.html", { ["s.lua"] = scene(body) }, { "a.svg", "a.html" })
  assert(result.code == 0, result.err)
  return result.out, result.files["a.svg"], result.files["a.html"]
end

-- The centre, radius, stops and outline of each glow in a picture.
local function glows(svg)
  local found = {}
  for x, y, radius, rest in svg:gmatch 'class="glow".-cx="(.-)" cy="(.-)" r="(.-)">(.-)</g>' do
    local glow = { x = tonumber(x), y = tonumber(y), radius = tonumber(radius), stops = {}, right = -math.huge }
    for offset, level in rest:gmatch 'offset="(.-)" stop%-opacity="(.-)"' do
      glow.stops[#glow.stops + 1] = { tonumber(offset), tonumber(level) }
    end
    for corner_x in rest:match(' d="(.-)"'):gmatch "(%-?[%d.]+) %-?[%d.]+" do
      glow.right = math.max(glow.right, tonumber(corner_x))
    end
    found[#found + 1] = glow
  end
  return found
end

describe("lights in a scene", function()
  local WATCH = [[ambient = 0.1, agents = {
    agent { name = "Ada", vision = { range = 20, min_strength = 0.2 } },
    agent { name = "thief", position = { 9, 0 } } },]]

  it("are switched by name, as is the ambient light", function()
    local out, _, page = play(WATCH .. [[
      lights = { light { name = "lamp", position = { 9, 1 }, range = 4 } },
      actions = {
        at(1, function(s) s:get("lamp").enabled = false end),
        at(2, function(s) s.before, s.ambient = s.ambient, 0.5 end),
        at(3, function(s) s.ambient = s.before end) }]])
    local events = out:gsub(" *(%d)%.00 s  Ada (%a+)[^\n]*\n", "%1 %2, ")
    assert.equal("0 sees, 1 loses, 2 sees, 3 loses, ", events)
    command.contains(page, "<p>too_dark</p>")
  end)

  it("follow the agent that they name", function()
    local out = play(WATCH .. [[
      lights = { light { follows = "Ada", range = 20, fov = 20 } },
      actions = { at(1, function(s) s:get("Ada").heading = 30 end) }]])
    assert.matches("0%.00 s  Ada sees thief\n *1%.00 s  Ada loses", out)
  end)

  it("are drawn up to a wall, and as strong as they are", function()
    local _, svg = play [[ambient = 0, obstacles = { wall { points = { 2, -9, 2, 9 } } },
      lights = { light { range = 8, brightness = 2, far_gain = 0.1 }, light { range = math.huge, brightness = 0.3 } }]]
    local lamp, moon = glows(svg)[1], glows(svg)[2]
    assert.near(2 / 8, (lamp.right - lamp.x) / lamp.radius, 0.002)
    assert.same({ { 0, 1 }, { 0.556, 1 }, { 1, 0.2 } }, lamp.stops)
    assert.same({ { 0, 0.3 }, { 1, 0.3 } }, moon.stops)
    assert.is_true(moon.radius > 960)
  end)

  it("shine through what their agent ignores, however far they reach", function()
    local _, svg = play [[ambient = 0,
      obstacles = { wall { name = "hatch", points = { 2, -9, 2, 9 } }, wall { points = { 4, -9, 4, 9 } } },
      agents = { agent { name = "a", ignore = "hatch" } },
      lights = {
        light { follows = "a", range = 8, fov = 20 }, light { follows = "a", range = math.huge, fov = 20 } }]]
    local short, endless = glows(svg)[1], glows(svg)[2]
    assert.near(4 / 8, (short.right - short.x) / short.radius, 0.002)
    assert.near(short.right, endless.right, 0.1)
  end)

  it("get one warning if the scene is in full light", function()
    local result = command.run("check s.lua", { ["s.lua"] = scene "lights = { light { range = 1 } }" })
    assert.equal(1, select(2, result.out:gsub("warning", "")))
  end)

  it("give no glow while they are off", function()
    local _, svg = play [[ambient = 0, agents = { agent { name = "a" }, agent { name = "b", enabled = false } },
      lights = {
        light { range = 1, enabled = false }, light { range = 0 }, light { name = "gone", range = 1 },
        light { follows = "a", range = math.huge }, light { follows = "b", range = math.huge } },
      actions = { at(1, function(s) s:get("a"):remove() s:get("gone"):remove() end) }]]
    assert.same({}, glows(svg))
    assert.equal(2, select(2, svg:gsub('class="lamp', "")))
  end)

  it("leave no trace in a scene without them", function()
    local _, svg = play "agents = { agent { vision = { range = 5 } }, agent { position = { 1, 0 } } }"
    assert.is_nil(svg:find 'class="dark"')
  end)

  it("keep their names as text", function()
    local _, svg, page = play [[ambient = 0, lights = { light { name = "</title><b>&%s", range = 1 } }]]
    command.contains(svg, "<title>&lt;/title&gt;&lt;b&gt;&amp;%s</title>")
    assert.is_nil(svg:find "<b>" or page:find "<b>")
  end)

  for _, case in ipairs {
    { "lights = {\nlight { range = 1 } }", "s.lua:3: warning: lights add nothing", 0 },
    { "\nambient = 10", "s.lua:3: the scene: 'ambient' must be a number from 0 (dark) to 1" },
    { "lights = { { range = 1 } }", "s.lua:2: item 1 of 'lights' must be a list item such as light { ... }" },
    { "lights = {\nlight {} }", "s.lua:3: add_light: 'range'" },
    { "lights = { light { range = 1,\nbrightnes = 1 } }", "s.lua:3: add_light: unknown field 'brightnes'" },
    { "agents = { agent { name = 'Ada' } },\nlights = { light { follows = 'Adda' } }", "did you mean 'Ada'" },
    {
      "obstacles = { circle { name = 'o', radius = 1 } },\nlights = { light { follows = 'o' } }",
      "s.lua:3: 'follows' is \"o\", which is not among the scene's agents",
    },
    { "lights = { light { follows = agent {} } }", "s.lua:2: 'follows' must be the name of an agent" },
    { "agents = { agent { name = 'a' } },\nlights = { light { name = 'a', range = 1 } }", "already used on line 2" },
    { "actions = { at(1, function(s)\ns.ambient = 2 end) }", "s.lua:3: scene.ambient must be a number from 0" },
  } do
    it("are checked: " .. case[2], function()
      local result = command.run("check s.lua", { ["s.lua"] = scene(case[1]) })
      command.contains(result.out, case[2])
      assert.equal(case[3] or 1, result.code)
    end)
  end
end)
