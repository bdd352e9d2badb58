-- Draws a round as the player sees it.
local level = require "level"
local perception_love = require "perception.love"

local picture = {}

local TILE_COLORS = { ["#"] = { 0.45, 0.48, 0.56 }, c = { 0.55, 0.38, 0.2 }, ["."] = { 0.16, 0.18, 0.23 } }
local CALM = { outside = 0, side_fade = 0.15 }
local ALARMED = { outside = 0, side_fade = 0.15, color = { 1, 0.2, 0.2, 0.8 } }
local NEARBY = { zone = "peripheral", color = { 1, 0.9, 0.4, 0.5 } }
local OUTCOMES = { caught = "Caught! Press R to try again.", won = "The gold is yours! Press R to play again." }
local HELP = "Find the gold.   Arrows or WASD: move   Shift: crouch   Tab: overlay   Edit rules.lua as you play"

local fog_image ---@type love.Image?

local function draw_tiles()
  local side = level.cell_size
  for row, cells in ipairs(level.cells) do
    for column = 1, #cells do
      love.graphics.setColor(TILE_COLORS[cells:sub(column, column)])
      love.graphics.rectangle("fill", (column - 1) * side, (row - 1) * side, side, side)
    end
  end
end

---@param guard perception.Agent
---@param alarm number
local function draw_guard(guard, alarm)
  local x, y = guard:pose()
  if guard.vision.range < math.huge then -- a rule file may ask for a cone that cannot be drawn
    perception_love.draw_cone(guard, alarm > 0 and ALARMED or CALM)
  end
  if guard.vision.peripheral_range > 0 then
    perception_love.draw_cone(guard, NEARBY)
  end
  love.graphics.setColor(1, 0.3, 0.25)
  love.graphics.circle("fill", x, y, guard.radius)
  love.graphics.rectangle("fill", x - 12, y - 20, 24 * alarm, 4)
end

---@param round example.Round
---@param mistake string? in the rule file
---@param with_overlay boolean
function picture.draw(round, mistake, with_overlay)
  local player = round.player
  draw_tiles()
  love.graphics.setColor(1, 0.85, 0.1)
  love.graphics.circle("fill", round.gold.x, round.gold.y, 11, 4)
  fog_image = perception_love.fog_texture(round.fog, fog_image)
  love.graphics.draw(fog_image, 0, 0, 0, round.fog.cell_size)
  for _, guard in ipairs(round.guards) do
    if player:sees(guard) then
      draw_guard(guard, round:alarm_of(guard))
    end
  end
  love.graphics.setColor(0.3, 0.8, 1)
  love.graphics.circle("fill", player.eye.x, player.eye.y, player.radius * (player.data.crouching and 0.7 or 1))
  if with_overlay then
    perception_love.draw_overlay(round.world)
  end
  love.graphics.setColor(1, mistake and 0.4 or 1, mistake and 0.4 or 1)
  love.graphics.printf(mistake or OUTCOMES[round.outcome] or HELP, 10, 486, 780, "center")
end

return picture
