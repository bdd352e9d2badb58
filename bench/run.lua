-- Usage: lua5.4 bench/run.lua SUITES LEVELS [SIDE], each list separated by spaces or commas; `make bench` runs it.
-- A suite is a file in bench/suites that returns a bench.Suite, or just its `contest_on`.
-- Exits with 1 if the sides' answers disagree. A missed target is printed but is no failure: times are noisy.
local freedoom = require "bench.lib.freedoom"
local race = require "bench.lib.race"
local report = require "bench.lib.report"

---@class bench.Suite has one of these fields
---@field contest_on? fun(level: bench.Level): bench.Contest called for each level
---@field contests? fun(): bench.Contest[] on scenes that it generates; called once
---@field sizes? fun(): bench.Size[] called once

local function load_each(names, loader)
  local loaded = {}
  for name in (names or ""):gmatch("[^%s,]+") do
    loaded[#loaded + 1] = loader(name)
  end
  if #loaded == 0 then
    error("name at least one suite and one level", 0)
  end
  return loaded
end

local function load_suite(name)
  local chunk, problem = loadfile(("bench/suites/%s.lua"):format(name))
  if not chunk then
    error(("no suite '%s': %s"):format(name, problem), 0)
  end
  local suite = chunk()
  suite = type(suite) == "function" and { contest_on = suite } or suite
  suite.name = name
  return suite
end

local function processor()
  local file = io.open("/proc/cpuinfo")
  if not file then
    return nil
  end
  local name = file:read("*a"):match("model name%s*: ([^\n]+)")
  file:close()
  return name
end

local function hold(heading, contest, side, score)
  print(("\n%s: %s"):format(heading, contest.title))
  if side then
    print(("  %s: mean %.1f %s"):format(side, race.loop(contest, side) / contest.nanoseconds_per_unit, contest.unit))
  else
    score.missed = score.missed + report.print(contest, race.run(contest))
    score.targets = score.targets + #contest.ratios
  end
end

local function run_once(suite, side, score)
  for _, contest in ipairs(suite.contests and suite.contests() or {}) do
    hold(suite.name, contest, side, score)
  end
  if suite.sizes and not side then
    print(("\n%s:"):format(suite.name))
    local sizes = suite.sizes()
    score.missed, score.targets = score.missed + report.print_sizes(sizes), score.targets + #sizes
  end
end

local function main(suite_names, level_names, side)
  local suites, levels = load_each(suite_names, load_suite), load_each(level_names, freedoom.load)
  print(("%s on one core of %s"):format(_VERSION, processor() or "an unknown processor"))
  local score = { missed = 0, targets = 0 }
  for _, level in ipairs(levels) do
    for _, suite in ipairs(suites) do
      if suite.contest_on then
        hold(("%s on %s (%d walls)"):format(suite.name, level.name, #level.walls), suite.contest_on(level), side, score)
      end
    end
  end
  for _, suite in ipairs(suites) do
    run_once(suite, side, score)
  end
  if not side then
    print(("\n%d of %d targets met."):format(score.targets - score.missed, score.targets))
    print("Every answer that differs grazes a surface or a cone's edge, where the peers' floats can't decide;")
    print(("more than %g%% of those seen would have stopped the run."):format(100 * race.MAX_DIFFERENCES))
    print("An area or a distance counts as the same while it strays by no more than the share allowed.")
  end
end

io.stdout:setvbuf("line")
local ok, problem = pcall(main, arg[1], arg[2], arg[3] ~= "" and arg[3] or nil)
if not ok then
  io.stderr:write("bench: ", tostring(problem), "\n")
  os.exit(1)
end
