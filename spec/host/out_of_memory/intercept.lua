-- Routes every call into the C module through one function. Use it before anything else loads the module.
local core = require "perception.core"

local MEMBERS_UPVALUE = 3 -- see src/bind/object.c
local OPERATORS = { "__add", "__sub", "__mul", "__div", "__unm", "__tostring" }

local function one_of_each_class()
  local world = core.world()
  return {
    world,
    core.vec(0, 0),
    core.vision { range = 1 },
    core.hearing {},
    core.awareness {},
    world:add_agent {},
    world:group(1),
    world:record(),
    world:add_light { range = 1 },
    world:add_sphere { radius = 1 },
    world:view { origin = { 5, 5 }, heading = 0, range = 1 },
    world:fog { position = { 0, 0 }, cell_size = 1, columns = 1, rows = 1 },
  }
end

-- `through(name, call, ...)` must return what `call(...)` does.
return function(through)
  local function routed(name, call)
    return function(...)
      return through(name, call, ...)
    end
  end

  local function route_all(functions, prefix)
    for name, value in pairs(functions) do
      functions[name] = type(value) == "function" and routed(prefix .. name, value) or value
    end
  end

  local function route_members(metatable, class)
    local get, set, methods = metatable.__index, metatable.__newindex, {}
    for name, member in pairs(select(2, debug.getupvalue(get, MEMBERS_UPVALUE))) do
      methods[name] = type(member) == "function" and routed(class .. ":" .. name, member) or nil
    end
    function metatable.__index(object, key)
      return methods[key] or (through(class .. "." .. key, get, object, key))
    end
    function metatable.__newindex(object, key, value)
      through(class .. "." .. key .. "=", set, object, key, value)
    end
  end

  for _, object in ipairs(one_of_each_class()) do
    local metatable = debug.getmetatable(object)
    local class = metatable.__name:match "%w+$"
    for _, operator in ipairs(OPERATORS) do
      metatable[operator] = metatable[operator] and routed(class .. operator, metatable[operator])
    end
    if type(metatable.__index) == "table" then
      route_all(metatable.__index, class .. ":")
      metatable.__newindex = metatable.__newindex and routed(class .. ".__newindex", metatable.__newindex)
    else
      route_members(metatable, class)
    end
  end
  route_all(core, "")
  route_all(core.private, "")
end
