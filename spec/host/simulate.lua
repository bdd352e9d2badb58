-- Runs the two scripted simulations, and fails unless each gives its pinned hash. It is a plain script because busted
-- does not load on an emulated machine. Run it from the top of the checkout.
-- Usage: simulate.lua [--side-queries] [--rollbacks] [--recorded] [--sections] [--transcript]
package.path = package.path .. ";./?.lua"

local given = {
  ["--side-queries"] = false,
  ["--rollbacks"] = false,
  ["--recorded"] = false,
  ["--sections"] = false,
  ["--transcript"] = false,
}
for _, option in ipairs(arg) do
  local complaint = "unknown option '%s': use --side-queries, --rollbacks, --recorded, --sections or --transcript"
  assert(given[option] ~= nil, complaint:format(option))
  given[option] = true
end

local hashes, all_pinned = {}, true
for index, folder in ipairs { "simulation", "crowd" } do
  local pinned = require("spec.host." .. folder .. ".pinned")
  local hash = require("spec.host." .. folder .. ".run").run {
    side_queries = given["--side-queries"],
    rollbacks = given["--rollbacks"],
    recorded = given["--recorded"],
    on_section = given["--sections"] and print,
    on_line = given["--transcript"] and print,
  }
  if hash ~= pinned then
    io.stderr:write(("The hash is %s, but spec/host/%s/pinned.lua has %s.\n"):format(hash, folder, pinned))
    all_pinned = false
  end
  hashes[index] = hash
end
if not all_pinned then
  os.exit(1)
end
print(("%s, and %s for crowds, as pinned"):format(hashes[1], hashes[2]))
