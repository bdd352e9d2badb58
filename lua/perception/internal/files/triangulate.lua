-- Cuts a face of a mesh into triangles that keep its winding, by clipping ears.

---The face's corners in the coordinate plane nearest its own, mirrored if need be to run anticlockwise.
---@param vertices number[]
---@param face integer[]
---@return number[] xs
---@return number[] ys
local function flatten(vertices, face)
  local places, origin = { {}, {}, {} }, 3 * face[1] - 3
  for corner, vertex in ipairs(face) do
    for axis = 1, 3 do
      -- Adding 0.0 makes a float, whose products cannot wrap round.
      places[axis][corner] = vertices[3 * vertex - 3 + axis] - vertices[origin + axis] + 0.0
    end
  end
  local xs, ys, largest = places[1], places[2], 0
  for axis = 1, 3 do
    local us, vs, area = places[axis], places[axis % 3 + 1], 0
    for corner = 2, #face - 1 do
      area = area + us[corner] * vs[corner + 1] - us[corner + 1] * vs[corner]
    end
    if math.abs(area) > largest then
      xs, ys, largest = area > 0 and us or vs, area > 0 and vs or us, math.abs(area)
    end
  end
  return xs, ys
end

---@param vertices number[] flat x, y, z
---@param face integer[] at least three indices
---@param triangles integer[] is added to
return function(vertices, face, triangles)
  local function emit(a, b, c)
    local count = #triangles
    triangles[count + 1], triangles[count + 2], triangles[count + 3] = face[a], face[b], face[c]
  end
  if #face == 3 then
    return emit(1, 2, 3)
  end

  local xs, ys = flatten(vertices, face)
  local function turn(a, b, c)
    return (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a])
  end
  local function coincide(a, b)
    return xs[a] == xs[b] and ys[a] == ys[b]
  end

  -- Only a corner that is not convex can lie in an ear.
  local before, after, dents = {}, {}, {}
  for corner = 1, #face do
    before[corner], after[corner] = (corner - 2) % #face + 1, corner % #face + 1
    dents[corner] = turn(before[corner], corner, after[corner]) <= 0 or nil
  end
  local function is_ear(a, b, c)
    if dents[b] then
      return turn(a, b, c) == 0
    end
    for dent in pairs(dents) do
      local within = turn(a, b, dent) >= 0 and turn(b, c, dent) >= 0 and turn(c, a, dent) >= 0
      -- A face with a hole passes twice through each end of the cut that leads to it.
      if within and not (coincide(dent, a) or coincide(dent, b) or coincide(dent, c)) then
        return false
      end
    end
    return true
  end

  local corner, left, misses = 2, #face, 0
  while left > 3 do
    local a, c = before[corner], after[corner]
    -- A face that crosses itself may have no ear. What is left of it becomes a fan.
    if misses > left or is_ear(a, corner, c) then
      emit(a, corner, c)
      after[a], before[c], dents[corner], left = c, a, nil, left - 1
      dents[a], dents[c] = turn(before[a], a, c) <= 0 or nil, turn(a, c, after[c]) <= 0 or nil
      misses = misses > left + 1 and misses or 0
    else
      misses = misses + 1
    end
    corner = c
  end
  emit(before[corner], corner, after[corner])
end
