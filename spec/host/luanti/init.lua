-- A mod that opens the library as docs/embedding.md says, checks it, and stops the server.
local insecure = assert(minetest.request_insecure_environment(), "add this mod to secure.trusted_mods")
local folder = minetest.get_modpath(minetest.get_current_modname())

local function open(name)
  return assert(insecure.package.loadlib(folder .. "/perception.so", "luaopen_" .. name))()
end
local perception = open "perception"
local loaders =
  { tiled = open "perception_tiled", obj = open "perception_obj", heightmap = open "perception_heightmap" }

local function compile(path)
  return loadfile(folder .. "/" .. path)
end

assert(not pcall(require, "perception"), "mod security is off")
assert(perception.load_rules(folder .. "/rules.lua"))
print("luanti: " .. compile "spec/host/without_require.lua"()(perception, loaders, compile))
minetest.after(0, minetest.request_shutdown)
