-- Draws a round as the player sees it.
local hud = require "hud"
local level = require "level"
local perception_love = require "perception.love"
local shadows = require "shadows"

local picture = {}

local SIDE = level.cell_size
local CALM = { outside = 0, side_fade = 0.05, color = { 0.4, 0.7, 1, 0.17 }, rim_color = { 0.4, 0.7, 1, 0.09 } }
local ALARMED = { outside = 0, side_fade = 0.05, color = { 1, 0.2, 0.2, 0.33 } }
local LONGEST_CONE = 1e12

---@alias example.DrawTile fun(x: number, y: number, column: integer, row: integer)

---@param kind string the character of the level to draw
---@param draw example.DrawTile
local function each_tile(kind, draw)
  for row, cells in ipairs(level.cells) do
    for column = 1, #cells do
      if cells:sub(column, column) == kind then
        draw((column - 1) * SIDE, (row - 1) * SIDE, column, row)
      end
    end
  end
end

---The floor and the crates are drawn as in full light.
---@type example.DrawTile
local function draw_flagstone(x, y, column, row)
  local shade = 0.84 + 0.06 * love.math.noise(column * 0.7, row * 0.7)
  love.graphics.setColor(0.7, 0.67, 0.63)
  love.graphics.rectangle("fill", x, y, SIDE, SIDE)
  love.graphics.setColor(shade, shade * 0.97, shade * 0.92)
  love.graphics.rectangle("fill", x + 1, y + 1, SIDE - 1, SIDE - 1)
end

---@type example.DrawTile
local function draw_crate(x, y)
  love.graphics.setColor(0.75, 0.5, 0.25)
  love.graphics.rectangle("fill", x, y, SIDE, SIDE)
end

---Drawn after the shadows, so that cover can be found in the dark.
---@type example.DrawTile
local function draw_crate_frame(x, y)
  love.graphics.setColor(0.45, 0.3, 0.16)
  love.graphics.rectangle("line", x + 2, y + 2, SIDE - 4, SIDE - 4)
  love.graphics.line(x + 2, y + 2, x + SIDE - 2, y + SIDE - 2)
end

---@type example.DrawTile
local function draw_wall(x, y, column, row)
  local function rim(across, down)
    local cells = level.cells[row + down] or ""
    return cells:sub(column + across, column + across):find "[^#]" and 2 or 0
  end
  local left, top = rim(-1, 0), rim(0, -1)
  love.graphics.setColor(0.36, 0.4, 0.52)
  love.graphics.rectangle("fill", x, y, SIDE, SIDE)
  love.graphics.setColor(0.17, 0.19, 0.26)
  love.graphics.rectangle("fill", x + left, y + top, SIDE - left - rim(1, 0), SIDE - top - rim(0, 1))
end

---@param torch perception.Light
local function draw_torch(torch)
  local x, y = torch.position.x, torch.position.y
  love.graphics.setColor(0.3, 0.24, 0.2)
  love.graphics.circle("fill", x, y, 8)
  love.graphics.setColor(0.08, 0.07, 0.07)
  love.graphics.circle("fill", x, y, 5)
  if torch.enabled then
    local flicker = 2 * love.math.noise(x, y, 6 * love.timer.getTime())
    love.graphics.setColor(1, 0.45, 0.1)
    love.graphics.circle("fill", x, y, 5 + flicker)
    love.graphics.setColor(1, 0.95, 0.7)
    love.graphics.circle("fill", x, y, 2 + flicker)
  end
end

---@param agent perception.Agent
---@param radius number
---@param color number[]
local function draw_figure(agent, radius, color)
  local x, y = agent:pose()
  love.graphics.setColor(0.03, 0.04, 0.07)
  love.graphics.circle("fill", x, y, radius + 2, 24)
  love.graphics.setColor(color)
  love.graphics.circle("fill", x, y, radius, 24)
end

---The cone is pale where the guard would see you only if you stood, and twice as strong where crouching is no help.
---@param guard perception.Agent
---@param style perception.DrawConeOptions
local function draw_two_tone_cone(guard, style)
  perception_love.draw_cone(guard, style)
  shadows.clip_to_view(guard, level.crouching_eye)
  perception_love.draw_cone(guard, style)
  love.graphics.setStencilTest()
end

---@param guard perception.Agent
---@param alarm number
local function draw_guard(guard, alarm)
  local x, y = guard:pose()
  if guard.vision.range <= LONGEST_CONE then -- a rule file may ask for a cone that cannot be drawn
    draw_two_tone_cone(guard, alarm > 0 and ALARMED or CALM)
  end
  draw_figure(guard, guard.radius, { 1, 0.3, 0.25 })
  love.graphics.rectangle("fill", x - 12, y - 20, 24 * alarm, 4)
  love.graphics.setColor(1, 1, 1)
  love.graphics.circle("fill", x + 7 * guard.forward.x, y + 7 * guard.forward.y, 3)
end

---@param round example.Round
---@param mistake string? in the rule file
---@param with_overlay boolean
---@param notice string? to show in place of the help
function picture.draw(round, mistake, with_overlay, notice)
  local player = round.player
  love.graphics.setLineWidth(2)
  each_tile(".", draw_flagstone)
  each_tile("c", draw_crate)
  shadows.light(round.world)
  shadows.sight(player)
  each_tile("c", draw_crate_frame)
  each_tile("#", draw_wall)
  for _, torch in ipairs(round.torches) do
    draw_torch(torch)
  end
  love.graphics.setColor(1, 0.85, 0.1)
  love.graphics.circle("fill", round.gold.x, round.gold.y, 11, 4)
  for _, guard in ipairs(round.guards) do
    if player:sees(guard) then
      draw_guard(guard, round:alarm_of(guard))
    end
  end
  draw_figure(player, player.radius * (player.data.crouching and 0.7 or 1), { 0.3, 0.8, 1 })
  if with_overlay then
    perception_love.draw_overlay(round.world)
  end
  hud.draw(round, mistake, notice)
end

return picture
