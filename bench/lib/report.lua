-- Prints a contest's times, its check of the answers, and figures against their targets.
local race = require "bench.lib.race"
local record = require "bench.lib.record"

local report = {}

---@param contest bench.Contest
---@param results bench.Result[]
function report.print_times(contest, results)
  local function cell(nanoseconds)
    return ("%9.1f"):format(nanoseconds / contest.nanoseconds_per_unit)
  end
  local frame_headings = contest.frames and ("%9s%9s"):format("worst", "first") or ""
  local has_numbers = false
  for _, result in ipairs(results) do
    has_numbers = has_numbers or contest.numeric or result.side.tolerance ~= nil
  end
  local stray_headings = has_numbers and ("%9s%9s"):format("stray", "allowed") or ""
  local counted = contest.numeric and "answers" or "seen"
  print(("  %-80s%9s%s%9s%9s%s"):format(contest.unit, "median", frame_headings, counted, "differ", stray_headings))
  for _, result in ipairs(results) do
    local times = cell(result.median) .. (contest.frames and cell(result.worst) .. cell(result.times[1]) or "")
    local strays = has_numbers and ("%9.2g%9.2g"):format(result.stray, result.side.tolerance or 0) or ""
    print(("  %-80s%s%9d%9d%s"):format(race.label(result.side), times, result.seen, result.differences, strays))
  end
end

local function target_status(row)
  local met = record.is_met(row)
  if met == nil then
    return ""
  end
  local target = row.at_most and ("at most %g"):format(row.at_most) or ("at least %.3gx"):format(row.at_least)
  return ("  %s (%s%s)"):format(met and "met" or "MISSED", target, row.aim and (", aim %gx"):format(row.aim) or "")
end

local function subject(row)
  return row.peer and ("%s against %s"):format(row.ours, row.peer) or row.ours
end

---@param row bench.Row
function report.print_row(row)
  print(("  > %-78s%8.2f%s%s"):format(subject(row), row.value, row.peer and "x" or " ", target_status(row)))
end

---@param rows bench.Row[] of a whole run
function report.print_summary(rows)
  local met, missed = 0, {}
  for _, row in ipairs(rows) do
    met = met + (record.is_met(row) and 1 or 0)
    missed[#missed + 1] = record.is_met(row) == false and row or nil
  end
  print(("\n%d of %d targets met."):format(met, met + #missed))
  for _, row in ipairs(missed) do
    print(
      ("  %s%s: %s, %.2f%s"):format(
        row.work,
        row.level and " on " .. row.level or "",
        subject(row),
        row.value,
        target_status(row)
      )
    )
  end
  print("Every answer that differs grazes a surface or a cone's edge, where the peers' floats can't decide;")
  print(("more than %g%% of those seen would have stopped the run."):format(100 * race.MAX_DIFFERENCES))
  print("Approximate fog and its peer are the exception: they may differ from exact fog on 7% of the cells seen.")
  print("An area, a distance or a strength counts as the same while it strays by no more than the share allowed.")
end

return report
