-- Reads a Wavefront OBJ model as fields for `world:add_mesh`.
local misuse = require "perception.internal.files.misuse"
local source = require "perception.internal.files.source"
local triangulate = require "perception.internal.files.triangulate"

local obj = {}

local MAX_TRIANGLES, MAX_VERTICES = 1e7, 3e7

local find, match, byte, tonumber = string.find, string.match, string.byte, tonumber

---A model that is being read.
---@class perception.ObjModel
---@field vertices number[]
---@field triangles integer[]
---@field vertex_count integer
---@field index_count integer
---@field early_faces { face: integer[], line: integer, index_count: integer }[] those that came before their vertices

---@param model perception.ObjModel
---@param line integer
---@param x number
---@param y number
---@param z number
local function add_vertex(model, line, x, y, z)
  local vertices, count = model.vertices, model.vertex_count + 1
  if count > MAX_VERTICES then
    source.refuse("%d: the model is over the limit of 30,000,000 vertices; split or simplify it", line)
  end
  vertices[3 * count - 2] = x
  vertices[3 * count - 1] = y
  vertices[3 * count] = z
  model.vertex_count = count
end

---@param model perception.ObjModel
---@param line integer
---@param face integer[]
---@param is_early? boolean whether it names a vertex that is yet to come; room is then kept for its triangles
local function add_face(model, line, face, is_early)
  local before = model.index_count
  model.index_count = before + 3 * (#face - 2)
  if model.index_count > 3 * MAX_TRIANGLES then
    source.refuse("%d: the model is over the limit of 10,000,000 triangles; split or simplify it", line)
  elseif not is_early then
    return triangulate(model.vertices, face, model.triangles, before)
  end
  model.early_faces[#model.early_faces + 1] = { face = face, line = line, index_count = before }
  for index = before + 1, model.index_count do
    model.triangles[index] = 0
  end
end

---@param model perception.ObjModel
---@param line integer
---@param words string
local function read_vertex(model, line, words)
  local numbers = {}
  for word in words:gmatch "%S+" do
    if #numbers < 3 then -- a weight or a colour may follow
      numbers[#numbers + 1] = source.number(word) or source.refuse("%d: %s", line, source.why_no_number(word))
    end
  end
  if #numbers < 3 then
    source.refuse("%d: a vertex needs x, y and z, but this one has %d numbers", line, #numbers)
  end
  add_vertex(model, line, numbers[1], numbers[2], numbers[3])
end

---@param model perception.ObjModel
---@param line integer
---@param words string
local function read_face(model, line, words)
  local face, is_early, vertex_count = {}, false, model.vertex_count
  for word in words:gmatch "%S+" do
    local index = tonumber(word:match "^[-+]?%d+$" or word:match "^([-+]?%d+)/[-+%d/]*$" or "")
    if not index then
      source.refuse("%d: %s is not a corner of a face, such as 7, 7/2 or 7/2/5", line, source.quote(word))
    elseif index == 0 or index < -vertex_count then
      source.refuse("%d: there is no vertex %s; they count from 1, or back from -1", line, source.quote(word))
    end
    face[#face + 1], is_early = index < 0 and vertex_count + 1 + index or index, is_early or index > vertex_count
  end
  if #face < 3 then
    source.refuse("%d: a face needs three corners, but this one has %d", line, #face)
  end
  add_face(model, line, face, is_early)
end

---Reads a statement of any form.
---@param model perception.ObjModel
---@param text string
---@param position integer where the statement starts
---@param line integer
---@return integer position of the next statement
---@return integer line the last one of this statement
local function read_statement(model, text, position, line)
  local parts = {}
  repeat
    local statement, after = match(text, "^([^\n#]*)[^\n]*()", position)
    -- A backslash continues a vertex or a face. Elsewhere it may be the end of a Windows path.
    local start = (parts[1] or statement:find "^%s*[vfVF][%s\\]") and statement:match "^(.*)\\%s*$"
    parts[#parts + 1], position, line = start or statement, math.min(after, #text) + 1, start and line + 1 or line
  until not start
  local keyword, words = table.concat(parts, " "):match "^%s*([%a_]*)(.*)"
  keyword = keyword:lower()
  if keyword == "v" then
    read_vertex(model, line, words)
  elseif keyword == "f" then
    read_face(model, line, words)
  elseif keyword == "surf" then
    source.refuse("%d: curved surfaces are not supported; export the model as polygons", line)
  elseif keyword == "" and words:find "^[\128-\255]+%s*[vf]%s" then
    source.refuse("%d: the line starts with a stray character, such as a no-break space; delete it", line)
  end
  return position, line
end

-- Nearly all lines of a large model are vertices, normals, triangles and quads, as a program writes them. Each is
-- matched whole by one pattern. The two functions below give the position of the next line, or else do nothing and
-- leave the line, and any mistake in it, to `read_statement`.
local USUAL_VERTEX = "^v" .. ("[ \t]+([-%d.eE+]+)"):rep(3) .. "%f[%s][^\n\\]*\n()"
local USUAL_CORNER = "[ \t]+(%-?%d+)%f[/%s][%d/-]*"
local USUAL_FACE = "^f" .. USUAL_CORNER:rep(3) .. "()[ \t]*(\n?)()"
local FOURTH_CORNER = "^" .. USUAL_CORNER .. "[ \t]*\n()"
local LETTER_V, LETTER_F = byte("vf", 1, 2)

---@param model perception.ObjModel
---@param text string
---@param position integer
---@param line integer
---@return integer? position
local function read_usual_vertex(model, text, position, line)
  local x, y, z, after = match(text, USUAL_VERTEX, position)
  if not after then
    return match(text, "^v[nt]%s", position) and (find(text, "\n", position, true) or #text) + 1
  end
  x, y, z = tonumber(x), tonumber(y), tonumber(z)
  if x and y and z and 1.0 * x * x + 1.0 * y * y + 1.0 * z * z < 1e23 then
    add_vertex(model, line, x, y, z)
    return after
  end
end

---@param model perception.ObjModel
---@param text string
---@param position integer
---@param line integer
---@param face integer[] scratch
---@return integer? position
local function read_usual_face(model, text, position, line, face)
  local a, b, c, third_end, line_end, after = match(text, USUAL_FACE, position)
  face[1], face[2], face[3], face[4] = a, b, c, nil
  if line_end == "" then
    face[4], after = match(text, FOURTH_CORNER, third_end)
  end
  if not after then
    return nil
  end
  local vertex_count = model.vertex_count
  for corner = 1, #face do
    local index = tonumber(face[corner])
    index = index < 0 and vertex_count + 1 + index or index
    if index < 1 or index > vertex_count then
      return nil
    end
    face[corner] = index
  end
  add_face(model, line, face)
  return after
end

---@param text string
---@return perception.ObjModel
local function read_model(text)
  local model = { vertices = {}, triangles = {}, vertex_count = 0, index_count = 0, early_faces = {} }
  local position, line, face = 1, 1, {}
  while position <= #text do
    local letter = byte(text, position)
    local after = letter == LETTER_F and read_usual_face(model, text, position, line, face)
      or letter == LETTER_V and read_usual_vertex(model, text, position, line)
    if not after then
      after, line = read_statement(model, text, position, line)
    end
    position, line = after, line + 1
  end
  return model
end

---@param path string
---@param read? perception.Read
---@return table
local function read_mesh(path, read)
  local model = read_model(source.text(source.bytes(path, read)))
  if model.vertex_count == 0 then
    source.refuse("the file has no vertices and no faces; export the model as Wavefront OBJ")
  elseif model.index_count == 0 then
    source.refuse("the model has no faces, and points and lines hide nothing; export it with its faces")
  end
  for _, early in ipairs(model.early_faces) do
    for _, index in ipairs(early.face) do
      if index > model.vertex_count then
        source.refuse("%d: there is no vertex %.0f; the file has %d", early.line, index, model.vertex_count)
      end
    end
    triangulate(model.vertices, early.face, model.triangles, early.index_count)
  end
  return { vertices = model.vertices, triangles = model.triangles }
end

---Reads all of a model's faces as one mesh.
---@param path string
---@param options? { read?: perception.Read }
---@return perception.MeshFields? fields for `world:add_mesh`
---@return string? message what is wrong with the file
function obj.load(path, options)
  local mistake = misuse.find(path, options)
  if mistake then
    error("obj.load: " .. mistake, 2)
  end
  return source.attempt(path, read_mesh, path, options and options.read)
end

return obj
