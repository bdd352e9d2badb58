local perception = require "perception"

-- The members of each class that the annotations declare, by class name without "perception.".
local function read_classes()
  local classes, paths = {}, {}
  local listing = assert(io.popen "ls lua/perception/*.lua lua/perception/types/*.lua")
  for path in listing:lines() do
    paths[#paths + 1] = path
  end
  listing:close()
  for _, path in ipairs(paths) do
    local class, of_local = nil, {}
    for line in io.lines(path) do
      local name, parents = line:match "^%-%-%-@class ([%w.]+)(.*)"
      local field, holder = line:match "^%-%-%-@field ([%w_]+)", line:match "^local (%w+) = {}"
      local owner, method = line:match "^function (%w+)[.:]([%w_]+)"
      if name then
        name = name:gsub("^perception%.", "")
        class = classes[name] or { parents = parents, members = {} }
        classes[name] = class
      elseif field then
        class.members[field] = true
      elseif holder then
        of_local[holder] = class
      elseif owner and of_local[owner] then
        of_local[owner].members[method] = true
      end
    end
  end
  return classes
end

local classes = read_classes()

local function declared(name, names)
  names = names or {}
  for member in pairs(classes[name].members) do
    names[member] = true
  end
  for parent in classes[name].parents:gmatch "perception%.(%w+)" do
    declared(parent, names)
  end
  return names
end

local function keys_of(members)
  local names = {}
  for name in pairs(members) do
    names[name] = true
  end
  return names
end

local function members_of(object)
  local index = debug.getmetatable(object).__index
  if type(index) == "table" then
    return keys_of(index)
  end
  local _, members = debug.getupvalue(index, 3)
  if members then
    return keys_of(members)
  end
end

-- The names that an error about a far-fetched one lists.
local function listed_by(mistake)
  local _, message = pcall(mistake, { qqqqqqqqqqqq = 1 })
  local names = {}
  for name in (message:match "expected one of: (.*)%)" or assert(message:match "there are: (.*)%)")):gmatch "[%w_]+" do
    names[name] = true
  end
  return names
end

local function method(object, name, argument)
  return function(fields)
    if argument then
      object[name](object, argument, fields)
    end
    object[name](object, fields)
  end
end

describe("the annotations", function()
  local world = perception.world()
  local wall = world:add_wall { points = { 5, -1, 5, 1 }, layer = "ground" }
  local guard = world:add_agent { vision = { range = 10 }, hearing = {}, awareness = {} }
  local view, fog = guard:view(), world:fog { columns = 1, rows = 1 }
  local light = world:add_light { range = 1 }

  it("list the module's functions", function()
    assert.same(keys_of(perception), declared "perception")
  end)

  for class, object in pairs {
    Vec = perception.vec(0, 0),
    World = world,
    Obstacle = wall,
    Agent = guard,
    Vision = guard.vision,
    Hearing = guard.hearing,
    Awareness = guard.awareness,
    View = view,
    Fog = fog,
    Light = light,
    Group = world:group(1),
    Recording = world:record(),
  } do
    it("list the members of " .. class, function()
      -- Lua 5.1 does not show a C function's upvalues.
      local members = members_of(object) or listed_by(function(fields)
        return object[next(fields)]
      end)
      assert.same(members, declared(class))
    end)
  end

  local takers = {
    WorldFields = perception.world,
    VisionFields = perception.vision,
    HearingFields = perception.hearing,
    AwarenessFields = perception.awareness,
    NoiseFields = method(world, "noise"),
    PlaceFields = method(world, "can_place"),
    PlacementMapFields = method(world, "placement_map"),
    RecordFields = method(world, "record"),
    FogFields = method(world, "fog"),
    WorldViewOptions = method(world, "view"),
    WorldScanOptions = method(world, "scan"),
    AgentViewOptions = method(guard, "view"),
    AgentScanOptions = method(guard, "scan"),
    LightFields = method(world, "add_light"),
    LightViewOptions = method(light, "view"),
    LightScanOptions = method(light, "scan"),
    AlertOptions = method(guard, "alert", world:add_agent { position = { 50, 50 } }),
    ViewMeshOptions = method(view, "mesh"),
    Zone = function(fields)
      perception.vision { range = 1, zones = { fields } }
    end,
    Filter = function(fields)
      world:line_of_sight(guard, guard, fields)
    end,
    DrawConeOptions = function(fields)
      require("perception.internal.love.cone").draw_agent(guard, fields)
    end,
    DrawScanOptions = function(fields)
      require("perception.internal.love.cone").draw_scan({ 1 }, fields)
    end,
  }
  for _, kind in ipairs { "Wall", "Polygon", "Box", "Circle", "Sphere", "Tiles", "Terrain", "Mesh", "Agent" } do
    takers[kind .. "Fields"] = method(world, "add_" .. kind:lower())
  end
  for class, take in pairs(takers) do
    it("list the fields of " .. class, function()
      assert.same(listed_by(take), declared(class))
    end)
  end

  -- These modules are annotated where they are written, and their errors do not list the known fields.
  for class, load in pairs {
    TiledOptions = function(options)
      return require("perception.tiled").load(world, "no such file", options)
    end,
    HeightmapOptions = function(options)
      return require("perception.heightmap").load("no such file", options)
    end,
  } do
    it("list only real fields of " .. class, function()
      assert.is_true(declared(class).read)
      assert.matches("unknown field", select(2, pcall(load, { qqqqqqqqqqqq = type })))
      for name in pairs(declared(class)) do
        assert.not_matches("unknown field", tostring(select(2, pcall(load, { [name] = type }))))
      end
    end)
  end

  it("cover every parameter of the functions that are written in Lua", function()
    for _, name in ipairs { "love", "tiled", "obj", "heightmap" } do
      local annotated, parameters = {}, {}
      for line in io.lines("lua/perception/" .. name .. ".lua") do
        local public, arguments = line:match "^function [%w_]+%.([%w_]+)%((.*)%)"
        if public then
          assert.equal(arguments, table.concat(parameters, ", "))
          annotated[public] = true
        end
        parameters = line:find "^%-%-%-" and parameters or {}
        parameters[#parameters + 1] = line:match "^%-%-%-@param ([%w_]+)"
      end
      assert.same(keys_of(require("perception." .. name)), annotated)
    end
  end)

  it("list the fields of results", function()
    local stage, found = perception.world(), {}
    local function note(class, result)
      found[class] = found[class] or {}
      for name in pairs(result) do
        found[class][name] = true
      end
    end
    local function rule(_, _, sighting)
      note("Sighting", sighting)
    end
    local watcher =
      stage:add_agent { eye_height = 1, vision = { range = 50, rule = rule }, hearing = {}, awareness = {} }
    local thief = stage:add_agent { position = { 5, 5, 1 }, radius = 0.5 }
    stage:add_terrain { heights = { { 0, 0 }, { 0, 0 } }, cell_size = 40 }
    stage:add_box { position = { 10, 0 }, size = { 2, 2 } }
    watcher:on("hear", function(_, noise)
      note("Noise", noise)
    end)
    stage:noise { source = thief, position = thief, range = 20, level = 1, data = {} }
    stage:update(1)
    note("Memory", watcher:memory(thief))
    note("Explanation", watcher:explain(thief))
    note("Explanation", watcher:explain(stage:add_agent { position = { 20, 0, 1 } }))
    watcher.hearing = { around = "default" }
    note("NoiseExplanation", watcher:explain_noise { position = { 20, 0, 1 }, range = 20 })
    note("Hit", stage:raycast(watcher.eye, { 1, 0 }))
    note("Ground", stage:ground_at(thief))
    note("ViewMesh", view:mesh())
    for _, position in ipairs { { 5, 5 }, { 10, 1.5 } } do
      local _, report = stage:can_place { position = position, radius = 1, agents = "default", method = "probes" }
      note("PlaceReport", report)
      note("Probe", report.probes[1])
    end
    for class in
      ("Sighting Noise Memory Explanation NoiseExplanation Hit Ground ViewMesh PlaceReport Probe"):gmatch "%w+"
    do
      assert.same(found[class], declared(class), class)
    end
  end)
end)
