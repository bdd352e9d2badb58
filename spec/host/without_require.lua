-- Runs the loaders' checks and the pinned simulations in an engine whose `require` cannot find files.
-- Takes the module, its level loaders, and a function that compiles a file of the checkout. Returns a line to print.
return function(perception, loaders, compile)
  local loaded = { perception = perception }
  local function require(name)
    if not loaded[name] then
      local chunk = assert(compile(name:gsub("%.", "/") .. ".lua"))
      loaded[name] = setfenv(chunk, setmetatable({ require = require }, { __index = _G }))()
    end
    return loaded[name]
  end

  require "spec.host.sandbox_checks"(perception, loaders)
  local hashes = {}
  for index, folder in ipairs { "simulation", "crowd" } do
    hashes[index] = require("spec.host." .. folder .. ".run").run {}
    assert(hashes[index] == require("spec.host." .. folder .. ".pinned"), folder .. " gives " .. hashes[index])
  end
  return ("%s, and %s for crowds, as pinned"):format(hashes[1], hashes[2])
end
