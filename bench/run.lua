-- Usage: lua5.4 bench/run.lua RESULTS SUITES LEVELS [SIDE], each list separated by spaces or commas.
-- `make bench` runs it. The figures are printed, and added to the file RESULTS.
-- A suite is a file in bench/suites that returns a bench.Suite, or just its `contest_on`.
-- Exits with 1 if the sides' answers disagree. A missed target is printed but is no failure: times are noisy.
local freedoom = require "bench.lib.freedoom"
local race = require "bench.lib.race"
local record = require "bench.lib.record"
local report = require "bench.lib.report"

---@class bench.Suite has one or more of these fields
---@field contest_on? fun(level: bench.Level): bench.Contest, bench.Contest? called for each level
---@field contests? fun(): bench.Contest[] on scenes that it generates; called once
---@field limits? fun(): bench.Row[] figures that have an `at_most`; called once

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

local results_path, suite_names, level_names, side = ...
side = side ~= "" and side or nil

local function publish(rows, work, level)
  for _, row in ipairs(rows) do
    row.work, row.level = work, level and level.name
    report.print_row(row)
    record.append(results_path, row)
  end
end

local function print_title(suite, contest, level)
  local place = level and (" on %s (%d walls)"):format(level.name, #level.walls) or ""
  print(("\n%s%s: %s"):format(suite.name, place, contest.title))
end

local function run_contests(suite, contests, level)
  if side then
    local contest, found = race.find_side(contests, side)
    print_title(suite, contest, level)
    print(("  %s: mean %.1f %s"):format(side, race.loop(contest, found) / contest.nanoseconds_per_unit, contest.unit))
    return
  end
  for _, contest in ipairs(contests) do
    print_title(suite, contest, level)
    local results = race.run(contest)
    report.print_times(contest, results)
    publish(race.rows(contest, results), contest.work or suite.name, level)
  end
end

local function run_once(suite)
  if suite.contests then
    run_contests(suite, suite.contests())
  end
  if suite.limits and not side then
    print(("\n%s:"):format(suite.name))
    publish(suite.limits(), suite.name)
  end
end

local function main()
  local suites, levels = load_each(suite_names, load_suite), load_each(level_names, freedoom.load)
  local has_jit, jit = pcall(require, "jit")
  local hardware = processor() or "an unknown processor"
  print(("\n%s on one core of %s"):format(has_jit and jit.version or _VERSION, hardware))
  record.append(results_path, { processor = hardware })
  for _, level in ipairs(levels) do
    for _, suite in ipairs(suites) do
      if suite.contest_on then
        run_contests(suite, { suite.contest_on(level) }, level)
      end
    end
  end
  for _, suite in ipairs(suites) do
    run_once(suite)
  end
end

io.stdout:setvbuf("line")
local ok, problem = pcall(main)
if not ok then
  io.stderr:write("bench: ", tostring(problem), "\n")
  os.exit(1)
end
