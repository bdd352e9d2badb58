---@param settings table
local function physics_only(settings)
  for name in pairs(settings.modules) do
    settings.modules[name] = name == "physics"
  end
end

-- The language server would take a plain assignment for a second definition of the example game's.
rawset(love, "conf", physics_only)
