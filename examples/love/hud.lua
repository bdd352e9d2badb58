-- The strip under the level: the light gem, and a line of help.
local hud = {}

local TOP, GEM_X, GEM_Y, GEM_SIZE = 480, 28, 500, 14
local OUTCOMES = { caught = "Caught! Press R to try again.", won = "The gold is yours! Press R to play again." }
local HELP = "Arrows or WASD: move    Shift: crouch    E: put out a torch    Tab: overlay\n"
  .. "F2: write a replay    F5: save    F9: load    Edit rules.lua as you play"

---@param light number on the player, from 0 to 1
local function draw_gem(light)
  love.graphics.setColor(light, 0.05 + 0.7 * light, 0.12 + 0.2 * light)
  love.graphics.circle("fill", GEM_X, GEM_Y, GEM_SIZE, 6)
  love.graphics.setColor(0.6, 0.65, 0.75)
  love.graphics.circle("line", GEM_X, GEM_Y, GEM_SIZE, 6)
  love.graphics.print(("%.0f%%"):format(100 * light), GEM_X + GEM_SIZE + 8, GEM_Y - 7)
end

---@param round example.Round
---@param mistake string? in the rule file
---@param notice string?
function hud.draw(round, mistake, notice)
  love.graphics.setColor(0.04, 0.05, 0.08)
  love.graphics.rectangle("fill", 0, TOP, 800, 40)
  draw_gem(round.world:light_at(round.player))

  local torch = round:torch_at_hand()
  if torch then
    local x, y = torch.position.x, torch.position.y
    love.graphics.setColor(0.04, 0.05, 0.08)
    love.graphics.rectangle("fill", x - 9, y - 31, 18, 18, 4)
    love.graphics.setColor(1, 1, 1)
    love.graphics.printf("E", x - 9, y - 29, 18, "center")
  end
  love.graphics.setColor(1, mistake and 0.4 or 1, mistake and 0.4 or 1)
  love.graphics.printf(mistake or notice or OUTCOMES[round.outcome] or HELP, 90, TOP + 6, 700, "center")
end

return hud
