local memory = require "spec.support.memory"
local perception = require "perception"
local world_text = require "spec.support.world_text"

-- `names` may rename the layers, teams and states.
local function build(names)
  names = names or {}
  local world = perception.world { axes = "z-up", ambient = 0.5 }
  local wits = perception.awareness { states = { [names.state or "wary"] = 0.01 } }
  local scene = {
    world = world,
    wall = world:add_wall { points = { 20, 0, 20, 5, 25, 5 }, layer = names.layer },
    box = world:add_box { position = { 30, 0 }, size = { 1, 2, 3 } },
    circle = world:add_circle { position = { 40, 0 }, radius = 1 },
    tiles = world:add_tiles { position = { 50, 0 }, cells = { "#..", "..." } },
    terrain = world:add_terrain { position = { 60, 0 }, heights = { { 0, 1 }, { 2, 3 } } },
    body = world:add_box { size = { 1, 1, 1 } },
    light = world:add_light { range = 9 },
    guard = world:add_agent { team = names.team or "red", vision = { range = 9 }, hearing = {}, awareness = wits },
    thief = world:add_agent { position = { 5, 0 } },
    bystander = world:add_agent { position = { 90, 0 } },
  }
  scene.guard.body, scene.torch = scene.body, world:add_light { range = 5, follows = scene.thief }
  world:update(0.1)
  return scene
end

local function set(object, field, value)
  return {
    object = object,
    field = field,
    change = function(scene)
      scene[object][field] = type(value) == "string" and scene[value] or value
    end,
  }
end

-- stylua: ignore
local SETTINGS = {
  set("bystander", "position", { 90, 0, 1e-300 }), set("bystander", "heading", 360),
  set("bystander", "forward", { 1, 0, 1 }), set("bystander", "pitch", 1), set("bystander", "eye_height", 1),
  set("bystander", "sight_points", { { 0, 0 } }), set("bystander", "sight_points", { { 0, 1 } }),
  set("bystander", "radius", 1), set("bystander", "layer", "unit"), set("bystander", "team", "red"),
  set("bystander", "team", 1), set("bystander", "team", "1"), set("bystander", "visibility", 0.5),
  set("bystander", "vision", { range = 1 }), set("bystander", "hearing", {}), set("bystander", "awareness", {}),
  set("bystander", "enabled", false), set("bystander", "ignore", "wall"), set("bystander", "ignore", "box"),
  set("bystander", "body", "circle"), set("guard", "body", nil), set("body", "size", { 1, 1, 2 }),
  set("body", "position", { 0, 1 }), set("wall", "position", { 0, 1 }), set("wall", "heading", 1),
  set("wall", "layer", "stone"), set("wall", "enabled", false), set("wall", "opacity", 0.5),
  set("wall", "blocks_from", "left"), set("wall", "blocks_from", "right"), set("wall", "height", 1),
  set("box", "opacity_depth", 1), set("box", "size", { 2, 2, 3 }), set("box", "size", { 1, 1, 3 }),
  set("circle", "radius", 2), set("tiles", "position", { 51, 0 }), set("light", "position", { 1, 0 }),
  set("light", "heading", 360), set("light", "forward", { 1, 0, 1 }), set("light", "range", 8), set("light", "fov", 90),
  set("light", "vertical_fov", 90), set("light", "brightness", 0.5), set("light", "far_gain", 0.5),
  set("light", "blocked_by", {}), set("light", "blocked_by", "stone"), set("light", "blocked_by", "glass"),
  set("light", "follows", "guard"), set("light", "follows", "thief"), set("light", "enabled", false),
  set("torch", "follows", nil), set("world", "ambient", 0.25),
}

local function call(object, method, ...)
  local arguments = { ... }
  return {
    change = function(scene)
      scene[object][method](scene[object], scene[arguments[1]] or arguments[1], arguments[2], arguments[3])
    end,
  }
end

local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

-- stylua: ignore
local CALLS = {
  call("tiles", "set", 1, 1, false), call("tiles", "set", 2, 1, true), call("tiles", "set", 3, 2, true),
  call("terrain", "set", 2, 2, 4), call("terrain", "set", 1, 1, 4), call("wall", "remove"), call("body", "remove"),
  call("light", "remove"), call("thief", "remove"), call("bystander", "remove"), call("world", "add_agent", {}),
  call("world", "add_light", { range = 1 }), call("world", "add_wall", { points = { 0, 0, 1, 0, 1, 1 } }),
  call("world", "add_wall", { points = { 0, 0, 1, 0, 1, 2 } }),
  call("world", "add_wall", { points = { 0, 0, 1, 0, 1, 1 }, closed = true }),
  call("world", "add_polygon", { points = { 0, 0, 1, 0, 1, 1 } }), call("world", "add_circle", { radius = 1 }),
  call("world", "add_sphere", { radius = 1 }), call("world", "add_tiles", { cells = { ".." } }),
  call("world", "add_tiles", { cells = { ".", "." } }), call("world", "add_tiles", { cells = { ".." }, cell_size = 2 }),
  call("world", "add_mesh", { vertices = TRIANGLE, triangles = { 1, 2, 3 } }),
  call("world", "add_mesh", { vertices = TRIANGLE, triangles = { 1, 3, 2 } }),
  call("world", "add_mesh", { vertices = { 0, 0, 0, 1, 0, 0, 0, 2, 0 }, triangles = { 1, 2, 3 } }),
  call("world", "noise", { position = { 0, 0 }, range = 1 }),
  call("world", "noise", { position = { 0, 1 }, range = 1 }),
  call("world", "noise", { position = { 0, 0 }, range = 2 }),
  call("world", "noise", { position = { 0, 0 }, range = 1, level = 1 }),
  call("world", "update", 0), call("world", "update", 0, 0), call("world", "update", 0.1), call("guard", "forget"),
  call("guard", "alert", "thief"), call("guard", "alert", "thief", { level = 0.5 }),
  call("guard", "alert", "bystander"),
  call("guard", "alert", "thief", { position = { 1, 1 } }), call("guard", "alert", nil, { position = { 1, 1 } }),
  { change = function(scene) scene.world:noise { position = { 0, 0 }, range = 1, source = scene.thief } end },
}

describe("the checksum", function()
  it("changes with any one thing that it covers, and a restore undoes each", function()
    local scene = build()
    local world, snapshot = scene.world, scene.world:snapshot()
    local before, lines = world:checksum(), world_text.lines(world)
    local seen = { [before] = "no change" }
    assert.is_truthy(before:find "^[0-9a-f]+$" and #before == 16)
    for _, changes in ipairs { SETTINGS, CALLS } do
      for index, entry in ipairs(changes) do
        local what, fresh = entry.field or "call " .. index, build()
        entry.change(scene)
        entry.change(fresh)
        local checksum = world:checksum()
        assert.equal(fresh.world:checksum(), checksum)
        assert(not seen[checksum], ("%s gives the same as %s"):format(what, tostring(seen[checksum])))
        seen[checksum] = what
        world:restore(snapshot)
        assert.same({ before, lines }, { world:checksum(), world_text.lines(world) })
      end
    end
  end)

  it("is tried above with every field that can be set", function()
    local scene, tried = build(), {}
    for _, entry in ipairs(SETTINGS) do
      tried[tostring(getmetatable(scene[entry.object])) .. entry.field] = true
    end
    for _, object in ipairs { scene.guard, scene.wall, scene.box, scene.circle, scene.light } do
      local function assign(field)
        return pcall(function()
          object[field] = object[field]
        end)
      end
      for field in select(2, assign "qqqqqqqqqqqq"):match("expected one of: (.*)%)"):gmatch "[%w_]+" do
        if assign(field) then
          assert(tried[getmetatable(object) .. field] or field == "name" or field == "data", field .. " is not tried")
          assert.is_truthy(world_text.FIELDS[getmetatable(object):match "%w+$"]:find(field), field)
        end
      end
    end
  end)

  it("covers who sees whom and how well, and whose turn it is to look", function()
    local seen = {}
    for _, vision in ipairs {
      { range = 1 },
      { range = 9 },
      { range = 9, far_gain = 0.5 },
      { range = 9, interval = 1 },
      { range = 9, max_targets = 0, team_sees_all = true },
    } do
      local world = perception.world()
      world:add_agent { vision = vision }
      world:add_agent { position = { 5, 0 } }
      world:update(0.1)
      assert.is_nil(seen[world:checksum()])
      seen[world:checksum()] = true
    end
  end)

  it("takes layers, teams and states by name", function()
    local usual = build().world:checksum()
    for _, kind in ipairs { "layer", "team", "state" } do
      assert.are_not.equal(usual, build({ [kind] = "other" }).world:checksum())
    end
    local plain, with_fog = perception.world(), perception.world()
    with_fog:fog { team = "blue", columns = 1, rows = 1 }
    for _, world in ipairs { plain, with_fog } do
      world:add_agent { team = "red" }
      world:add_agent { team = "blue" }
    end
    assert.equal(plain:checksum(), with_fog:checksum())
  end)

  it("leaves out labels, what profiles hold, handlers, groups, fogs, snapshots and queries", function()
    local scene, other = build(), build()
    local world, guard, thief = scene.world, scene.guard, scene.thief
    guard.name, guard.data, scene.wall.name, scene.light.data = "guard", {}, "wall", {}
    guard.vision, scene.bystander.position = { range = 9, fov = 350 }, { 90, -1 / math.huge }
    world:group { guard, thief }
    world:fog({ team = "green", columns = 2, rows = 2 }):update()
    world:snapshot()
    world:on("hear", error)
    for _, played in ipairs { scene, other } do
      played.world:noise { source = played.thief, range = 9, data = played == scene or nil }
      assert.equal(played == other, (pcall(played.world.update, played.world, 0.1)))
      played.thief.position = { 6, 0 }
    end
    world:danger(guard, { 3, 3 })
    world:danger(thief, { 3, 3 })
    world:light_at(thief)
    world:agents_within(guard, 10)
    world:check()
    guard:view()
    guard:explain(thief)
    thief:seen_by()
    assert.equal(other.world:checksum(), world:checksum())
  end)

  it("does not depend on when the collector runs, or on a removed agent's fields", function()
    local function play(is_collecting)
      local scene, kept = build(), {}
      for round = 1, 200 do
        local crate = scene.world:add_box { size = { 1, 1 } }
        local agent = scene.world:add_agent { position = { is_collecting and 1 or 2, 0 } }
        scene[round == 1 and "guard" or "bystander"].ignore = { crate, scene.wall }
        kept[round] = not is_collecting and { crate, agent }
        crate:remove()
        agent:remove()
        if is_collecting and round % 40 == 0 then
          memory.collect()
        end
      end
      scene.guard:alert(scene.world:add_agent { body = scene.world:add_circle { radius = 1 } })
      return scene.world:checksum(), kept
    end
    assert.equal((play(false)), (play(true)))
  end)
end)
