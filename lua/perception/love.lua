-- Drawing and physics for LÖVE 11 and 12, in worlds with the default "screen" axes.
local cone = require "perception.internal.love.cone"
local drawables = require "perception.internal.love.drawables"
local fields = require "perception.internal.fields"
local overlay = require "perception.internal.love.overlay"
local physics = require "perception.internal.love.physics"

local perception_love = {}

---Raises any mistake at the game's line, so it must not be tail-called.
---@param name string
---@param work function
---@param subject any
---@param options any
---@return any
local function run(name, work, subject, options)
  if not love then
    error(name .. ": perception.love works only inside LÖVE", 3)
  end
  local ok, result = pcall(work, subject, options)
  if not ok then
    error(type(result) == "string" and name .. ": " .. fields.without_position(result) or result, 3)
  end
  return result
end

---Draws the world's obstacles, its lights, its agents, their views, who sees whom, what they hear and remember.
---@param world perception.World
function perception_love.draw_overlay(world)
  run("draw_overlay", overlay.draw, world)
end

---Scans an agent's cone and draws it with the cone shader.
---@param agent perception.Agent
---@param options? perception.DrawConeOptions
function perception_love.draw_cone(agent, options)
  run("draw_cone", cone.draw_agent, agent, options)
end

---Draws a scan with the cone shader.
---@param distances number[] from `world:scan` or `agent:scan`
---@param options perception.DrawScanOptions
function perception_love.draw_scan(distances, options)
  run("draw_scan", cone.draw_scan, distances, options)
end

---A view as a mesh in world coordinates.
---@param view perception.View
---@param into? love.Mesh an earlier result, which is refilled and returned if it is large enough
---@return love.Mesh
function perception_love.view_mesh(view, into)
  return (run("view_mesh", drawables.view_mesh, view, into))
end

---Fog as a black image, one pixel per cell: opaque where hidden, half clear where explored, clear where visible.
---@param fog perception.Fog
---@param into? love.Image an earlier result, to refill
---@return love.Image
function perception_love.fog_texture(fog, into)
  return (run("fog_texture", drawables.fog_texture, fog, into))
end

---A `raycast` for `perception.world` that skips sensors and the observer's and the target's own fixtures.
---@param physics_world love.World
---@param options? perception.PhysicsOptions
---@return perception.Raycast
function perception_love.raycast(physics_world, options)
  return (run("raycast", physics.raycast, physics_world, options))
end

return perception_love
