-- Usage: readers.lua FOLDER (--runs COUNT | --seconds COUNT)
-- Gives each reader damaged copies of its samples. FOLDER keeps those that it mishandles.
local Random = require "spec.support.random"
local attempts = require "spec.fuzz.readers.attempts"
local mutate = require "spec.fuzz.readers.mutate"
local samples = require "spec.fuzz.readers.samples"
local support = require "spec.files.support"

local LONGEST_ATTEMPT = 5 -- seconds; a rule file that never ends is stopped after 2
local MOST_FAULTS = 20

local folder, is_timed, count = arg[1], arg[2] == "--seconds", assert(tonumber(arg[3]), "give a count")
local first_seed = is_timed and os.time() or 1
local accepted, refused, faults = 0, 0, 0

local function stop_hanging()
  error("the reader takes too long", 2)
end

-- Raises unless the reader soon gives a result, or a message that names a file.
local function is_accepted(attempt, path, text)
  local deadline = os.clock() + LONGEST_ATTEMPT
  debug.sethook(function()
    return os.clock() > deadline and stop_hanging()
  end, "", 1e5)
  local result, message = attempt(setmetatable({ [path] = text }, { __index = samples }), path, folder)
  assert(os.clock() <= deadline or stop_hanging())
  assert(result or type(message) == "string" and message:find "^[^:]+%.%a+:.", "the message names no file")
  return result ~= nil
end

local function try(seed, path, attempt)
  local text = mutate(Random.new(seed), samples[path])
  local ok, result = pcall(is_accepted, attempt, path, text)
  debug.sethook()
  if not ok then
    local saved = ("%s/%d-%s"):format(folder, seed, path)
    support.write(saved, text)
    io.stderr:write(saved, ": ", tostring(result), "\n")
    faults = faults + 1
  elseif result then
    accepted = accepted + 1
  else
    refused = refused + 1
  end
end

for _, attempt in ipairs(attempts) do
  assert(attempt[2](samples, attempt[1], folder))
end
local runs = 0
while (is_timed and os.clock() or runs) < count and faults < MOST_FAULTS do
  for _, attempt in ipairs(attempts) do
    try(first_seed + runs, attempt[1], attempt[2])
  end
  runs = runs + 1
end
print(("damaged files: %d read, %d refused, %d mishandled"):format(accepted, refused, faults))
os.exit(faults == 0 and 0 or 1)
