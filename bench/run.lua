-- Usage: lua5.4 bench/run.lua SUITES LEVELS [SIDE], each list separated by spaces or commas; `make bench` runs it.
-- A suite is a file in bench/suites that returns a function from a bench.Level to a bench.Contest.
-- Exits with 1 if the sides' answers disagree. A missed target is printed but is no failure: times are noisy.
local freedoom = require "bench.lib.freedoom"
local race = require "bench.lib.race"
local report = require "bench.lib.report"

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
  return { name = name, contest_on = chunk() }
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

local function main(suite_names, level_names, side)
  local suites, levels = load_each(suite_names, load_suite), load_each(level_names, freedoom.load)
  print(("%s on one core of %s"):format(_VERSION, processor() or "an unknown processor"))
  local missed, targets = 0, 0
  for _, level in ipairs(levels) do
    for _, suite in ipairs(suites) do
      local contest = suite.contest_on(level)
      print(("\n%s on %s (%d walls): %s"):format(suite.name, level.name, #level.walls, contest.title))
      if side then
        print(
          ("  %s: mean %.1f %s"):format(side, race.loop(contest, side) / contest.nanoseconds_per_unit, contest.unit)
        )
      else
        missed, targets = missed + report.print(contest, race.run(contest)), targets + #contest.ratios
      end
    end
  end
  if not side then
    print(("\n%d of %d targets met."):format(targets - missed, targets))
    print("Every answer that differs grazes a wall or a cone's edge, where the peers' floats can't decide;")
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
