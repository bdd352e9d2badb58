-- What the contests in three dimensions share.
local batch = require "perception.bench.batch"
local geometry = require "bench.lib.geometry"

local space = {}

local VISIBLE = 255

---@param answers number[]
---@return table<integer, true> set the places of the answers that are 1
function space.set_of(answers)
  local set = {}
  for index, answer in ipairs(answers) do
    set[index] = answer == 1 or nil
  end
  return set
end

---@param fog perception.Fog
---@return table<integer, true> set the places of its visible cells
function space.visible_cells(fog)
  local bytes, set = fog:bytes(), {}
  for cell = 1, #bytes do
    set[cell] = bytes:byte(cell) == VISIBLE or nil
  end
  return set
end

---A side's `start`, where the loop and its timing are native.
---@param rows number[][]
---@param answers_each integer
---@param run fun(packed: userdata, step: integer): number returns nanoseconds
---@param convert? fun(answers: number[]): table
---@return fun(): bench.Step, bench.Answers
function space.native_start(rows, answers_each, run, convert)
  return function()
    local packed = batch.new(rows, answers_each)
    local function answers()
      local list = batch.answers(packed)
      return convert and convert(list) or list
    end
    return function(step)
      return run(packed, step)
    end, answers
  end
end

---Whether nudging `from` changes what it sees of `to`.
---@param world table
---@param from number[] {x, y, z}
---@param to number[]
---@return boolean
function space.grazes(world, from, to)
  local clear = world:line_of_sight(from, to)
  for axis = 1, 3 do
    for sign = -1, 1, 2 do
      local nudged = { from[1], from[2], from[3] }
      nudged[axis] = nudged[axis] + sign * geometry.GRAZE
      if world:line_of_sight(nudged, to) ~= clear then
        return true
      end
    end
  end
  return false
end

return space
