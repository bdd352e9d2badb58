-- Cuts a face of a mesh into triangles that keep its winding, by clipping ears.

---The face's corners in the coordinate plane nearest its own, mirrored if need be to run anticlockwise.
---@param vertices number[]
---@param face integer[]
---@return number[] xs
---@return number[] ys
local function flatten(vertices, face)
  local offsets, origin = { {}, {}, {} }, 3 * face[1] - 3
  for corner, vertex in ipairs(face) do
    for axis = 1, 3 do
      -- Adding 0.0 makes a float, whose products cannot overflow as integers can.
      offsets[axis][corner] = vertices[3 * vertex - 3 + axis] - vertices[origin + axis] + 0.0
    end
  end
  local xs, ys, largest = offsets[1], offsets[2], 0
  for axis = 1, 3 do
    local us, vs, area = offsets[axis], offsets[axis % 3 + 1], 0
    for corner = 2, #face - 1 do
      area = area + us[corner] * vs[corner + 1] - us[corner + 1] * vs[corner]
    end
    if math.abs(area) > largest then
      xs, ys, largest = area > 0 and us or vs, area > 0 and vs or us, math.abs(area)
    end
  end
  return xs, ys
end

---Whether a face of four corners is convex by a wide margin, so that its first corners are sure to be an ear.
---@param vertices number[]
---@param face integer[]
---@return boolean
local function is_convex_quad(vertices, face)
  local a, b, c, d = 3 * face[1], 3 * face[2], 3 * face[3], 3 * face[4]
  local x, y, z = vertices[a - 2] + 0.0, vertices[a - 1] + 0.0, vertices[a] + 0.0
  local bx, by, bz = vertices[b - 2] - x, vertices[b - 1] - y, vertices[b] - z
  local cx, cy, cz = vertices[c - 2] - x, vertices[c - 1] - y, vertices[c] - z
  local dx, dy, dz = vertices[d - 2] - x, vertices[d - 1] - y, vertices[d] - z
  -- Twice the areas of the triangles abc, acd and abd, in the coordinate plane that `flatten` would choose.
  local first, second, third = bx * cy - by * cx, cx * dy - cy * dx, bx * dy - by * dx
  local abc, acd = by * cz - bz * cy, cy * dz - cz * dy
  if math.abs(abc + acd) > math.abs(first + second) then
    first, second, third = abc, acd, by * dz - bz * dy
  end
  abc, acd = bz * cx - bx * cz, cz * dx - cx * dz
  if math.abs(abc + acd) > math.abs(first + second) then
    first, second, third = abc, acd, bz * dx - bx * dz
  end
  -- Each diagonal must leave a fair share of the area on both of its sides.
  local share, other_share = first / (first + second), third / (first + second)
  return share > 1e-3 and share < 1 - 1e-3 and other_share > 1e-3 and other_share < 1 - 1e-3
end

---Writes `#face - 2` triangles.
---@param vertices number[] flat x, y, z
---@param face integer[] at least three indices
---@param triangles integer[]
---@param count integer how many indices come before them
return function(vertices, face, triangles, count)
  if #face == 3 or #face == 4 and is_convex_quad(vertices, face) then
    for corner = 3, #face do
      triangles[count + 1], triangles[count + 2], triangles[count + 3] = face[1], face[corner - 1], face[corner]
      count = count + 3
    end
    return
  end
  local function emit(a, b, c)
    triangles[count + 1], triangles[count + 2], triangles[count + 3] = face[a], face[b], face[c]
    count = count + 3
  end

  local xs, ys = flatten(vertices, face)
  local function turn(a, b, c)
    return (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a])
  end
  local function coincide(a, b)
    return xs[a] == xs[b] and ys[a] == ys[b]
  end

  -- `reflex` is the set of corners that are not convex. Only those can lie in an ear.
  local before, after, reflex = {}, {}, {}
  for corner = 1, #face do
    before[corner], after[corner] = (corner - 2) % #face + 1, corner % #face + 1
    reflex[corner] = turn(before[corner], corner, after[corner]) <= 0 or nil
  end
  local function is_ear(a, b, c)
    if reflex[b] then
      return turn(a, b, c) == 0
    end
    for other in pairs(reflex) do
      local within = turn(a, b, other) >= 0 and turn(b, c, other) >= 0 and turn(c, a, other) >= 0
      -- A face with a hole passes twice through each end of the cut that leads to it.
      if within and not (coincide(other, a) or coincide(other, b) or coincide(other, c)) then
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
      after[a], before[c], reflex[corner], left = c, a, nil, left - 1
      reflex[a], reflex[c] = turn(before[a], a, c) <= 0 or nil, turn(a, c, after[c]) <= 0 or nil
      misses = misses > left + 1 and misses or 0
    else
      misses = misses + 1
    end
    corner = c
  end
  emit(before[corner], corner, after[corner])
end
