-- A cone shader's input for each monster: the distance along each ray of its cone.
local core = require "perception.bench.core"
local fans = require "perception.bench.fans"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local looks = require "bench.lib.looks"

local RANGE, FOV, RAYS = 1024, 90, 256
local MISS = -1
-- What floats lose on a ray that meets a wall at a glancing angle.
local DISTANCE_TOLERANCE = 1e-3
local PEER = "Embree"

local function add_distances(answers, distances)
  for _, distance in ipairs(distances) do
    answers[#answers + 1] = distance
  end
end

-- Floats may put a ray on the wrong side of a corner that it passes, or a hit on the wrong side of the range.
local function is_borderline(level, key, a, b)
  local nearer = math.min(a == MISS and RANGE or a, b == MISS and RANGE or b)
  local monster, ray = level.monsters[math.ceil(key / RAYS)], (key - 1) % RAYS
  local angle = math.rad(monster[3] + FOV / 2 - FOV * (ray + 0.5) / RAYS)
  local x, y, length = monster[1], monster[2], nearer * (1 + DISTANCE_TOLERANCE)
  return length >= RANGE
    or geometry.passes_corner(level, { x, y, x + length * math.cos(angle), y + length * math.sin(angle) })
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local world, eyes = geometry.world(level), harness.eyes(level.monsters)
  local in_core = looks.start(function(distances)
    return core.scans(world, eyes, RANGE, FOV, RAYS, distances)
  end)
  local from_lua = looks.from_lua(level, world, "scan", { range = RANGE, fov = FOV, rays = RAYS }, add_distances)
  local sides = { { name = "core", start = in_core }, { name = "call from Lua", exact = true, start = from_lua } }
  for _, casting in ipairs(looks.castings(level)) do
    local start = looks.start(function(distances)
      return fans.scans(casting.caster, eyes, RANGE, FOV, RAYS, distances)
    end)
    sides[#sides + 1] = { name = PEER, form = casting.form, tolerance = DISTANCE_TOLERANCE, start = start }
  end

  return looks.contest(level, {
    work = ("scan of %d rays"):format(RAYS),
    title = ("%d rays, range %d, fov %d"):format(RAYS, RANGE, FOV),
    noun = "scan",
    sides = sides,
    peer = PEER,
    at_least = 2,
    is_borderline = function(key, _, a, b)
      return is_borderline(level, key, a, b)
    end,
  })
end
