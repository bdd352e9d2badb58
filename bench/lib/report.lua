-- Prints a contest's times, its check of the answers, and its ratios against their targets.
local race = require "bench.lib.race"

local report = {}

local function print_times(contest, results)
  local function cell(nanoseconds)
    return ("%9.1f"):format(nanoseconds / contest.nanoseconds_per_unit)
  end
  local frame_headings = contest.frames and ("%9s%9s"):format("worst", "first") or ""
  local stray_headings = contest.numeric and ("%9s%9s"):format("stray", "allowed") or ""
  local counted = contest.numeric and "answers" or "seen"
  print(("  %-62s%9s%s%9s%9s%s"):format(contest.unit, "median", frame_headings, counted, "differ", stray_headings))
  for _, result in ipairs(results) do
    local times = cell(result.median) .. (contest.frames and cell(result.worst) .. cell(result.times[1]) or "")
    local strays = contest.numeric and ("%9.2g%9.2g"):format(result.stray, result.side.tolerance or 0) or ""
    print(("  %-62s%s%9d%9d%s"):format(race.label(result.side), times, result.seen, result.differences, strays))
  end
end

---@param contest bench.Contest
---@param results bench.Result[]
---@return integer missed how many ratios fall short of their "at least"
function report.print(contest, results)
  print_times(contest, results)
  local medians, missed = {}, 0
  for _, result in ipairs(results) do
    medians[result.side.name] = result.median
  end
  for _, ratio in ipairs(contest.ratios) do
    local speed = medians[ratio.peer] / medians[ratio.ours]
    local met = speed >= (ratio.at_least or 0)
    local aim = ratio.aim and (", aim %gx"):format(ratio.aim) or ""
    local verdict = ratio.at_least and ("  %s (at least %gx%s)"):format(met and "met" or "MISSED", ratio.at_least, aim)
    local sides = ("%s against %s"):format(ratio.ours, ratio.peer)
    print(("  > %-60s%8.2fx%s"):format(sides, speed, verdict or ""))
    missed = missed + (met and 0 or 1)
  end
  return missed
end

---@class bench.Size
---@field name string
---@field bytes number
---@field at_most number

---@param sizes bench.Size[]
---@return integer missed how many are over their "at most"
function report.print_sizes(sizes)
  local missed = 0
  for _, size in ipairs(sizes) do
    local met = size.bytes <= size.at_most
    print(("  > %-60s%9.2f  %s (at most %g)"):format(size.name, size.bytes, met and "met" or "MISSED", size.at_most))
    missed = missed + (met and 0 or 1)
  end
  return missed
end

return report
