-- All that each monster sees, at a range beyond the level's size: our exact view against CGAL's.
local cgal = require "perception.bench.cgal"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local looks = require "bench.lib.looks"

local RANGE = 40000
local AREA_TOLERANCE = 1e-7
local PEER = "CGAL's triangular expansion"

---@param level bench.Level
---@return bench.Contest
return function(level)
  local sides = looks.exact_view_sides(level, RANGE)
  local prepared = cgal.level(geometry.pack(level.walls), harness.eyes(level.monsters))
  local start = looks.start(function(areas)
    return cgal.views(prepared, areas)
  end)
  sides[#sides + 1] = { name = PEER, tolerance = AREA_TOLERANCE, start = start }

  return looks.contest(level, {
    work = ("exact view all round, range %d"):format(RANGE),
    title = ("all round, range %d"):format(RANGE),
    noun = "view",
    sides = sides,
    peer = PEER,
    at_least = 5,
  })
end
