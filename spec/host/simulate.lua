-- Runs the scripted simulation, and fails unless its hash is the pinned one. It is a plain script because busted does
-- not load on an emulated machine. Run it from the top of the checkout.
-- Usage: simulate.lua [--side-queries] [--sections] [--transcript]
package.path = package.path .. ";./?.lua"
local pinned = require "spec.host.simulation.pinned"
local simulation = require "spec.host.simulation.run"

local given = { ["--side-queries"] = false, ["--sections"] = false, ["--transcript"] = false }
for _, option in ipairs(arg) do
  assert(given[option] ~= nil, ("unknown option '%s': use --side-queries, --sections or --transcript"):format(option))
  given[option] = true
end

local hash = simulation.run {
  side_queries = given["--side-queries"],
  on_section = given["--sections"] and print,
  on_line = given["--transcript"] and print,
}
if hash ~= pinned then
  io.stderr:write(("The hash is %s, but spec/host/simulation/pinned.lua has %s.\n"):format(hash, pinned))
  os.exit(1)
end
print(hash .. ", as pinned")
