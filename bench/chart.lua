-- Usage: lua5.4 bench/chart.lua RESULTS SVG
-- Draws the ratios that a run of the benchmarks saved; `make bench-chart` runs it.
local chart = require "bench.lib.chart"
local record = require "bench.lib.record"

local function main(results_path, svg_path)
  local found, rows = pcall(record.read, results_path)
  local svg = found and chart.svg(rows)
  if not svg then
    error(("no ratios in %s: run `make bench` first"):format(results_path), 0)
  end
  local file = assert(io.open(svg_path, "w"))
  assert(file:write(svg))
  assert(file:close())
  print("wrote " .. svg_path)
end

local ok, problem = pcall(main, arg[1], arg[2])
if not ok then
  io.stderr:write("bench-chart: ", tostring(problem), "\n")
  os.exit(1)
end
