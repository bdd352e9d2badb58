-- Reads a Wavefront OBJ model as fields for `world:add_mesh`.
local misuse = require "perception.internal.files.misuse"
local source = require "perception.internal.files.source"
local triangulate = require "perception.internal.files.triangulate"

local obj = {}

local MAX_TRIANGLES, MAX_VERTICES = 1e7, 3e7

---@param vertices number[] is added to
---@param words string
---@param line integer
local function read_vertex(vertices, words, line)
  local count = 0
  for word in words:gmatch "%S+" do
    count = count + 1
    if count <= 3 then -- a weight or a colour may follow
      vertices[#vertices + 1] = source.number(word) or source.refuse("%d: %s", line, source.why_no_number(word))
    end
  end
  if count < 3 then
    source.refuse("%d: a vertex needs x, y and z, but this one has %d numbers", line, count)
  elseif #vertices > 3 * MAX_VERTICES then
    source.refuse("%d: the model is over the limit of 30,000,000 vertices; split or simplify it", line)
  end
end

---@param words string
---@param line integer
---@param vertex_count integer so far, which negative indices count back from
---@return table face its indices, and its `line`
local function read_face(words, line, vertex_count)
  local face = { line = line }
  for word in words:gmatch "%S+" do
    local index = tonumber(word:match "^[-+]?%d+$" or word:match "^([-+]?%d+)/[-+%d/]*$" or "")
    if not index then
      source.refuse("%d: %s is not a corner of a face, such as 7, 7/2 or 7/2/5", line, source.quote(word))
    elseif index == 0 or index < -vertex_count then
      source.refuse("%d: there is no vertex %s; they count from 1, or back from -1", line, source.quote(word))
    end
    face[#face + 1] = index < 0 and vertex_count + 1 + index or index
  end
  if #face < 3 then
    source.refuse("%d: a face needs three corners, but this one has %d", line, #face)
  end
  return face
end

---@param text string
---@return number[] vertices
---@return table[] faces
local function read_statements(text)
  local vertices, faces, line, triangle_count, carried = {}, {}, 0, 0, {}
  for statement in (text .. "\n\n"):gmatch "([^\n#]*)[^\n]*\n" do
    line = line + 1
    -- A backslash continues a vertex or a face. Elsewhere it may be the end of a Windows path.
    local start = (carried[1] or statement:find "^%s*[vf][%s\\]") and statement:match "^(.*)\\%s*$"
    carried[#carried + 1] = start or statement
    if not start then
      local keyword, words = table.concat(carried, " "):match "^%s*([%a_]*)(.*)"
      keyword, carried = keyword:lower(), {}
      if keyword == "v" then
        read_vertex(vertices, words, line)
      elseif keyword == "f" then
        faces[#faces + 1] = read_face(words, line, math.floor(#vertices / 3))
        triangle_count = triangle_count + #faces[#faces] - 2
        if triangle_count > MAX_TRIANGLES then
          source.refuse("%d: the model is over the limit of 10,000,000 triangles; split or simplify it", line)
        end
      elseif keyword == "surf" then
        source.refuse("%d: curved surfaces are not supported; export the model as polygons", line)
      elseif keyword == "" and words:find "^[\128-\255]+%s*[vf]%s" then
        source.refuse("%d: the line starts with a stray character, such as a no-break space; delete it", line)
      end
    end
  end
  return vertices, faces
end

---@param path string
---@param read? perception.Read
---@return table
local function read_mesh(path, read)
  local vertices, faces = read_statements(source.text(source.bytes(path, read)))
  local triangles, vertex_count = {}, math.floor(#vertices / 3)
  if vertex_count == 0 then
    source.refuse("the file has no vertices and no faces; export the model as Wavefront OBJ")
  elseif #faces == 0 then
    source.refuse("the model has no faces, and points and lines hide nothing; export it with its faces")
  end
  for _, face in ipairs(faces) do
    for _, index in ipairs(face) do
      if index > vertex_count then
        source.refuse("%d: there is no vertex %.0f; the file has %d", face.line, index, vertex_count)
      end
    end
    triangulate(vertices, face, triangles)
  end
  return { vertices = vertices, triangles = triangles }
end

---Reads all of a model's faces as one mesh.
---@param path string
---@param options? { read?: perception.Read }
---@return { vertices: number[], triangles: integer[] }? fields for `world:add_mesh`
---@return string? message what is wrong with the file
function obj.load(path, options)
  local mistake = misuse.find(path, options)
  if mistake then
    error("obj.load: " .. mistake, 2)
  end
  return source.attempt(path, read_mesh, path, options and options.read)
end

return obj
