-- Usage: lua5.4 bench/summary.lua RESULTS
-- Ends a run of the benchmarks by counting its targets and listing those missed.
local record = require "bench.lib.record"
local report = require "bench.lib.report"

report.print_summary(record.read(arg[1]))
