local command = require "spec.cli.command"

local function play(text, options, wanted)
  local result = command.run("run s.lua " .. (options or ""), { ["s.lua"] = text }, wanted)
  assert(result.code == 0, result.err)
  return result
end

-- The pose of one agent at some times, as "x y heading".
local function poses(fields, times, rate)
  local actions = {}
  for index, time in ipairs(times) do
    actions[index] = ("at(%s, show)"):format(time)
  end
  local show =
    'local function show(s) local x, y, _, h = s:get("a"):pose() print(("%.4g %.4g %.4g"):format(x, y, h)) end '
  local body = ("rate = %d, agents = { agent { name = 'a', %s } }, actions = { %s }"):format(
    rate or 60,
    fields,
    table.concat(actions, ", ")
  )
  return (play(show .. command.scene(body, 10)).out:gsub("\n", "; "))
end

describe("perception run", function()
  it("walks a route, waits, turns and loops, alike at any rate", function()
    local route = "route = { speed = 2, loop = true, { 1, 1 }, { 5, 1, wait = 1, heading = 90 }, { 5, 4, speed = 1 } }"
    for _, rate in ipairs { 2, 60 } do
      assert.equal("3 1 0; 5 1 90; 5 2 90; 3.4 2.8 216.9; 4 1 0; ", poses(route, { 1, 2.5, 4, 7, 10 }, rate))
    end
  end)

  it("stands still on a loop of no length", function()
    assert.equal("1 1 0; ", poses("route = { speed = 1, loop = true, { 1, 1 }, { 1, 1 } }", { 1 }))
  end)

  it("sweeps and spins", function()
    assert.equal(
      "0 0 10; 0 0 30; 0 0 50; 0 0 10; ",
      poses("sweep = { from = 10, to = 50, period = 4 }", { 0, 1, 2, 4 })
    )
    assert.equal("0 0 290; 0 0 20; ", poses("heading = 20, spin = -90", { 1, 4 }))
  end)

  it("prints the timeline that the manual shows for its scene", function()
    local manual = command.read "docs/command.md"
    local files = { ["gate.lua"] = manual:match "```lua\n(%-%- gate%.lua.-)```" }
    files["rules.lua"] = manual:match "```lua\n(%-%- rules%.lua.-)```"
    assert.equal(manual:match "%$ perception run gate%.lua\n(.-)```", command.run("run gate.lua", files).out)
  end)

  it("tells the demo's story in order", function()
    local out, from = command.run('run "$root/examples/stealth/scene.lua"').out, 1
    for _, line in ipairs {
      "Bruno hears a noise",
      "puts out the lantern",
      "opens the door",
      "camera sees thief",
      "raises the alarm",
      "Ada: suspicious -> alerted",
    } do
      from = assert(out:find(line, from, true), line .. " is not next in\n" .. out)
    end
  end)

  it("draws the path that a sound took, and gives its length", function()
    local text = command.scene [[
      obstacles = { wall { points = { 0, -9, 0, 4 } }, wall { points = { 2, -9, 2, 4 } } },
      agents = { agent { name = "a", position = { 5, 0 }, hearing = { around = "default" } } },
      actions = { at(0.5, function(scene) scene:noise { position = { -3, 0 }, range = 13 } end) }]]
    local result = play(text, "--svg a.svg --at 1", { "a.svg" })
    assert.matches("a hears a noise, 8 away, 12 by way of corners", result.out, 1, true)
    assert.equal(4, select(2, result.files["a.svg"]:match('class="sound"[^>]*'):gsub(",", "")))
  end)

  it("draws every kind of obstacle, an unlimited view, and an agent that is removed", function()
    local text = command.scene [[
      obstacles = {
        wall { points = { 0, 9, 9, 9 } }, polygon { points = { 3, 3, 4, 3, 4, 4 } },
        sphere { position = { 7, 7 }, radius = 1 },
        tiles { position = { 5, 0 }, cells = { "#.", "##" } },
        terrain { position = { 0, 0, -1 }, heights = { { 0, 0 }, { 0, 0 } } },
        mesh { vertices = { 0, 5, 0, 1, 5, 0, 0, 6, 1 }, triangles = { 1, 2, 3 } },
      },
      agents = {
        agent { vision = { range = math.huge }, awareness = {} },
        agent { name = "b", position = { 2, 0 }, spin = 9, vision = { range = 3 } },
      },
      actions = { at(1, function(scene) scene:get("b"):remove() end) }]]
    local svg = play(text, "--svg a.svg --html a.html", { "a.svg" }).files["a.svg"]
    for kind in ("wall polygon sphere tiles terrain mesh"):gmatch "%a+" do
      command.contains(svg, "<title>" .. kind .. "</title>")
    end
    assert.matches('class="view [^>]*><path d="M%-?%d', svg)
    assert.is_nil(svg:find ">b</text>")
  end)

  -- A wall from the agent along its heading, turned with it, must be drawn the way the agent points.
  for axes, case in pairs {
    screen = { "1, 0", 0, 1 },
    ["z-up"] = { "1, 0", 0, -1 },
    ["y-up"] = { "0, 1", 1, 0 },
    unity = { "0, 1", 1, 0 },
  } do
    it("draws heading 90 from above in " .. axes, function()
      local body =
        "axes = %q, obstacles = { wall { points = { 0, 0, %s }, heading = 90 } }, agents = { agent { heading = 90 } }"
      local svg = play(command.scene(body:format(axes, case[1])), "--svg a.svg", { "a.svg" }).files["a.svg"]
      local x, y, far_x, far_y = svg:match 'class="wall" d="M(%S+) (%S+) (%S+) ([^"]+)"'
      local length = math.abs(far_x - x) + math.abs(far_y - y)
      assert.same({ case[2], case[3] }, { (far_x - x) / length, (far_y - y) / length })
      local dx, dy = svg:match 'd="M0 0 (%S+) ([^"]+)"'
      assert.same({ case[2], case[3] }, { dx / 14, dy / 14 })
    end)
  end

  it("keeps names as text in the picture and the replay", function()
    local text =
      command.scene [[agents = { agent { name = "</script><b>&%s$title\233", vision = { range = 5 } }, agent {} }]]
    for _, output in pairs(play(text, "--svg a.svg --html a.html", { "a.svg", "a.html" }).files) do
      command.contains(output, "&lt;/script&gt;&lt;b&gt;&amp;%s$title\239\191\189<")
      assert.is_nil(output:find("<b>", 1, true))
    end
  end)
end)
