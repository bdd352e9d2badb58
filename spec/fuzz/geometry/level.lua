-- One set of obstacles, held three ways: in a `world` that has been changed between queries, in a `twin` whose indexes
-- are laid out for somewhere else, and each `alone` in a world with no index to speak of.
local perception = require "perception"
local shapes = require "spec.fuzz.geometry.shapes"

local Level = {}
Level.__index = Level

local MIXES = {
  { "wall" },
  { "wall", "wall", "wall", "box" },
  { "box" },
  { "circle", "sphere" },
  { "mesh" },
  { "wall", "wall", "box", "box", "polygon", "polygon", "circle", "sphere", "tiles", "mesh", "terrain" },
}
local IS_GRID = { tiles = true, terrain = true }

local function new_world()
  return perception.world { axes = "z-up" }
end

local function build(world, entry)
  return world["add_" .. entry.kind](world, entry.fields)
end

local function add(level, kind, position)
  local draws = level.draws
  local fields = shapes[kind](draws, position)
  level.added = level.added + 1
  fields.name, fields.position = kind .. level.added, position
  fields.heading = not IS_GRID[kind] and draws:heading() or nil
  fields.layer = kind == "terrain" and "ground" or draws:pick { "default", "default", "default", "cover", "ground" }
  fields.opacity = draws:maybe(level.glass_chance, 0.5)
  local entry = { kind = kind, fields = fields }
  entry.obstacle = build(level.world, entry)
  level.entries[#level.entries + 1] = entry
end

local function set(entry, field, value)
  entry.obstacle[field], entry.fields[field] = value, value
end

local function change(level, index)
  local draws, entry = level.draws, level.entries[index]
  local choice = draws:whole(1, 5)
  if choice == 1 then
    table.remove(level.entries, index).obstacle:remove()
  elseif choice == 2 then
    set(entry, "enabled", not entry.obstacle.enabled)
  elseif choice == 3 then
    set(entry, "position", draws:point())
  elseif IS_GRID[entry.kind] then
    local rows = entry.fields.cells or entry.fields.heights
    local column, row = draws:whole(1, #rows[1]), draws:whole(1, #rows)
    rows[row][column] = entry.kind == "terrain" and draws:units(-9, 9) or not rows[row][column]
    entry.obstacle:set(column, row, rows[row][column])
  else
    set(entry, "heading", draws:heading())
  end
end

-- Disabled obstacles are in no answer, but the grid is laid out for them, which leaves the others to the tree.
local function twin_of(level)
  local twin, draws = new_world(), level.draws
  local at, step = draws.origin - draws:pick { 0, 1000 } * draws.unit, draws:pick { 0.01, 30 } * draws.unit
  for i = 1, draws:pick { 0, 1, 8 } * #level.entries do
    twin:add_circle { position = { at + i % 8 * step, at + i % 7 * step }, radius = step, enabled = false }
  end
  for _, entry in ipairs(level.entries) do
    build(twin, entry)
  end
  return twin
end

function Level.new(draws)
  local level = setmetatable({ draws = draws, world = new_world(), entries = {}, added = 0 }, Level)
  level.glass_chance = draws:pick { 0, 0, 0.1 }
  if not draws.is_flat and draws:chance(0.5) then
    add(level, "terrain", perception.vec(draws.origin, draws.origin))
  end
  local mix, most = draws:pick(MIXES), draws:pick { 0, 2, 10, math.min(2 * draws.span, 100) }
  most = draws.span > 100 and draws:maybe(0.05, 1000) or most
  for _ = 1, draws:whole(1, 3) do
    for _ = 1, draws:whole(0, mix[1] == "mesh" and math.min(most, 2) or most) do
      add(level, draws:pick(mix), draws:point())
    end
    level.world:line_of_sight(draws:point(), draws:point())
    for _ = 1, draws:whole(0, math.ceil(#level.entries / 2)) do
      change(level, draws:whole(1, #level.entries))
    end
  end
  level.twin = twin_of(level)
  for _, entry in ipairs(level.entries) do
    entry.alone = new_world()
    build(entry.alone, entry)
  end
  return level
end

-- Every bit of a result, with obstacles and agents by name. Zero's sign is left out.
local function spelled(value)
  if type(value) == "number" then
    assert(value - value == 0, "a result is not finite")
    return ("%.17g"):format(value + 0.0)
  elseif getmetatable(value) == getmetatable(perception.vec(0, 0)) then
    return spelled { value:unpack() }
  elseif type(value) ~= "table" then
    return type(value) == "userdata" and value.name or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = key .. "=" .. spelled(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

-- Raises an error that shows the details, unless the claim holds.
function Level.expect(holds, claim, ...)
  if not holds then
    error(("expected that %s: %s"):format(claim, spelled { ... }), 2)
  end
end

-- Returns what `query(world)` does, having checked that it is finite and that the twin gives the same.
function Level:ask(name, query, ...)
  local answer, twins = query(self.world), query(self.twin)
  Level.expect(spelled(answer) == spelled(twins), "the twin gives the same " .. name, answer, twins, ...)
  return answer
end

-- A length well above the rounding of anything in the level, or nil if that would be too coarse to check by.
function Level:margin()
  local draws = self.draws
  local margin = (math.abs(draws.origin) + draws.span * draws.unit) * 2 ^ -28
  return draws.stray_chance == 0 and margin < draws.unit / 10 and margin or nil
end

function Level:layers()
  return self.draws:maybe(0.3, self.draws:pick { "default", { "cover", "ground" } })
end

return Level
