-- Views and fog as things that love.graphics.draw takes.
local expect = require "perception.internal.love.expect"
local fields = require "perception.internal.fields"

local drawables = {}

local NO_AREA = { 1, 1, 1 } -- LÖVE has no empty mesh
local PIXEL_OF_FOG_BYTE = { ["\0"] = "\0\0\0\255", ["\128"] = "\0\0\0\127", ["\255"] = "\0\0\0\0" }

local mesh_options = { into = {} }

---@param view perception.View
---@param into? love.Mesh
---@return love.Mesh
function drawables.view_mesh(view, into)
  expect.own(view, "view")
  if into ~= nil then
    expect.love(into, "into", "Mesh")
  end
  local fan = view:mesh(mesh_options)
  local vertices, uvs, count = fan.vertices, fan.uvs, #fan.uvs / 2
  if count > 0 and fan.normals[3] ~= 1 then
    fields.fail 'the view must come from a world whose up is z, as with the "screen" axes'
  end
  local mesh = into
  if not mesh or mesh:getVertexCount() < count then
    mesh = love.graphics.newMesh(2 * count + 3, "triangles", "stream") -- with room to grow
    if into and into:getTexture() then
      mesh:setTexture(into:getTexture())
    end
  end
  for i = 1, count do
    mesh:setVertex(i, vertices[3 * i - 2], vertices[3 * i - 1], uvs[2 * i - 1], uvs[2 * i], 1, 1, 1, 1)
  end
  mesh:setVertexMap(#fan.triangles > 0 and fan.triangles or NO_AREA)
  return mesh
end

---@param fog perception.Fog
---@param into? love.Image
---@return love.Image
function drawables.fog_texture(fog, into)
  expect.own(fog, "fog")
  if into ~= nil then
    expect.love(into, "into", "Texture") -- LÖVE 12 has no type "Image"
    if not into.replacePixels then
      fields.fail "'into' must be an image that fog_texture returned, not a Canvas"
    end
    local width, height = into:getPixelDimensions()
    if width ~= fog.columns or height ~= fog.rows then
      fields.fail("'into' is %d x %d pixels, but the fog has %d x %d cells", width, height, fog.columns, fog.rows)
    end
  end
  local pixels = love.image.newImageData(fog.columns, fog.rows, "rgba8", (fog:bytes():gsub(".", PIXEL_OF_FOG_BYTE)))
  if into then
    into:replacePixels(pixels)
  end
  local image = into or love.graphics.newImage(pixels)
  pixels:release() -- Lua's collector cannot see how large it is
  return image
end

return drawables
