-- The calls are made in a process of their own: its small heap makes collecting cheap, and a crash there can be named.
local INTERPRETER = rawget(_G, "jit") and "luajit" or "lua" .. _VERSION:match "%d%.%d"
local FIRST_SEED, LAST_SEED = (os.getenv "ANY_ORDER_SEEDS" or "1-20"):match "^(%d+)%-(%d+)$"

-- For each seed, on average.
local FEWEST = {
  successes = 100,
  errors = 50,
  mischief = 50,
  finalizers = 10,
  ["answers repeated"] = 2,
  ["sightings checked"] = 20,
  ["answers of a twin"] = 50,
  restores = 1,
  loads = 1,
}

describe("any call, in any order,", function()
  it("gets an answer or a clear error, and leaves a world that agrees with brute force", function()
    assert(FIRST_SEED, "the seeds must be given as FIRST-LAST")
    local command = "%s spec/hardening/any_order/main.lua %s %s 2>&1; echo exit code $?"
    local output = assert(io.popen(command:format(INTERPRETER, FIRST_SEED, LAST_SEED)))
    local last_call, rest = "", {}
    for line in output:lines() do
      if line:find "^seed " then
        last_call = line
      else
        rest[#rest + 1] = line
      end
    end
    output:close()

    local report = table.concat(rest, "\n")
    assert(rest[#rest] == "exit code 0", last_call .. "\n" .. report)
    for what, fewest in pairs(FEWEST) do
      local count = tonumber(report:match("count of " .. what .. ": (%d+)")) or 0
      assert(count >= fewest * (LAST_SEED - FIRST_SEED + 1), ("too few %s:\n%s"):format(what, report))
    end
  end)
end)
