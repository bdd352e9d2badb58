-- Adds and changes obstacles of every shape.
local Dice = require "spec.host.simulation.dice"

local obstacles = {}

local function rows_of(count, draw)
  local rows = {}
  for row = 1, count do
    rows[row] = {}
    for column = 1, count do
      rows[row][column] = draw()
    end
  end
  return rows
end

local function box_size(dice)
  return dice:point(dice:length(), dice:length(), dice:height())
end

local KINDS = { "wall", "polygon", "box", "circle", "sphere", "tiles", "mesh" }
local shapes = {}

function shapes.wall(dice)
  local points = { 0, 0, dice:length(), dice:offset() }
  local bent = dice:chance(0.3)
  if bent then
    points[5], points[6] = -dice:length(), dice:length()
  end
  return { points = points, closed = bent and dice:chance(0.3), height = dice:height() }
end

-- A saw of so many corners that its edges are searched in runs.
local function saw(dice)
  local points, pitch = { 0, 0 }, dice.scene.size / 128
  for tooth = 0, 300 do
    points[#points + 1], points[#points + 2] = tooth * pitch, (8 + tooth % 2) * 4 * pitch
  end
  return points
end

function shapes.polygon(dice)
  local a, b = dice:length(), dice:length()
  local concave, clockwise = { 0, 0, a + b, 0, a + b, a, a, a, a, a + b, 0, a + b }, { 0, 0, 0, a, b, 0 }
  return { points = dice:chance(0.06) and saw(dice) or dice:pick { concave, clockwise }, height = dice:height() }
end

function shapes.box(dice)
  return { size = box_size(dice) }
end

function shapes.circle(dice)
  return { radius = dice:length() / 2, height = dice:height() }
end

function shapes.sphere(dice)
  return { radius = dice:length() / 2 }
end

function shapes.tiles(dice)
  local cells = rows_of(4, function()
    return dice:pick { 0, 0, 1, 7, false, true }
  end)
  cells[2] = "#.X#"
  return { cells = cells, solid = dice:maybe(0.3, { "X", 7 }), cell_size = dice:length() / 2, height = dice:height() }
end

-- A crumpled strip, long enough at times to need a tree of several levels.
function shapes.mesh(dice)
  local vertices, triangles = {}, {}
  for index = 1, dice:pick { 3, 6, 40 } do
    for _, coordinate in ipairs(dice:point(dice:length(), dice:length(), dice:offset())) do
      vertices[#vertices + 1] = coordinate
    end
    for corner = index - 2, index >= 3 and index or -2 do
      triangles[#triangles + 1] = corner
    end
  end
  return { vertices = vertices, triangles = triangles }
end

local function turns(kind)
  return kind ~= "tiles" and kind ~= "terrain"
end

local function ground_height(dice)
  return dice:number(-dice.scene.size / 4, dice.scene.size / 4)
end

function obstacles.add(stage, spread)
  local dice, plain = stage.dice, stage.scene.plain
  local kind = plain and "wall" or dice:pick(KINDS)
  local fields = shapes[kind](dice)
  fields.name, fields.position = stage:name(kind), dice:place(spread)
  fields.heading = turns(kind) and dice:maybe(0.5, dice:heading()) or nil
  if not plain then
    fields.layer, fields.opacity = dice:pick(Dice.LAYERS), dice:maybe(0.25, dice:pick { 0, 0.1, 0.3, 0.7 })
  end
  return stage.world["add_" .. kind](stage.world, fields)
end

function obstacles.add_terrain(stage)
  local dice, samples = stage.dice, stage.scene.samples
  local fields = { name = "terrain", position = dice:corner(), cell_size = 2 * stage.scene.spread / (samples - 1) }
  local heights = rows_of(samples, function()
    return ground_height(dice)
  end)
  fields.heights = heights
  if stage.scene.whole then
    fields.columns, fields.rows = samples, samples
    function fields.heights(column, row)
      return heights[row][column]
    end
  end
  return stage.world:add_terrain(fields)
end

function obstacles.change_cell(stage, grid)
  local dice = stage.dice
  local column, row = dice:whole(1, grid.columns), dice:whole(1, grid.rows)
  grid:set(column, row, grid.kind == "terrain" and ground_height(dice) or dice:chance(0.5))
  stage:record("cell", grid:get(column, row), grid:cell_at(grid.position + stage.vec(dice:step())))
end

local function resize(stage, obstacle)
  local dice, kind = stage.dice, obstacle.kind
  if not turns(kind) then
    obstacles.change_cell(stage, obstacle)
  elseif kind == "box" then
    obstacle.size = box_size(dice)
  elseif obstacle.radius then
    obstacle.radius = dice:length() / 2
  elseif kind ~= "mesh" then
    obstacle.height = dice:height()
  end
end

function obstacles.change(stage)
  local dice = stage.dice
  local obstacle = dice:pick(stage.world:obstacles(stage.obstacles))
  local change = obstacle.kind == "terrain" and 1 or dice:whole(1, stage.scene.plain and 5 or 7)
  if change == 1 then
    resize(stage, obstacle)
  elseif change == 2 then
    obstacle.position = obstacle.position + stage.vec(dice:point(dice:offset(), dice:offset(), 0))
  elseif change == 3 and turns(obstacle.kind) then
    obstacle.heading = dice:heading()
  elseif change <= 4 then
    obstacle.enabled = not obstacle.enabled
  elseif change == 5 then
    obstacle:remove()
    obstacles.add(stage)
  elseif change == 6 then
    obstacle.layer = dice:pick(Dice.LAYERS)
  else
    obstacle.opacity = dice:pick { 1, 1, 0.6 }
  end
  stage:record("obstacle", obstacle, obstacle.position, obstacle.heading, obstacle.enabled, obstacle.removed)
  stage:record("shape", obstacle.points, obstacle.size, obstacle.radius, obstacle.height, obstacle.opacity)
  stage.world:obstacles(stage.obstacles)
end

return obstacles
