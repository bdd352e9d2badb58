-- Draws moments of a 2D world as panels of one SVG picture.

local picture = {}

local COLUMNS, MARGIN, CAPTION_HEIGHT = 2, 16, 26
local CALM, ALARMED, UNSEEN, SOLID = "#e0a100", "#d6342c", "#2563c9", "#4a5160"

---@param x number
---@param y number
---@param text string
---@param attributes string
---@return string
local function label(x, y, text, attributes)
  local escaped = text:gsub("[&<>]", { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  return ('<text x="%.1f" y="%.1f" %s>%s</text>'):format(x, y, attributes, escaped)
end

---@param obstacle table a wall, a box or a circle
---@return string
local function draw_obstacle(obstacle)
  local shape
  if obstacle.points then
    shape = ('<%s points="%s" fill="none" stroke="%s" stroke-width="4"/>'):format(
      obstacle.closed and "polygon" or "polyline",
      table.concat(obstacle.points, " "),
      SOLID
    )
  elseif obstacle.size then
    local width, height = obstacle.size:unpack()
    shape = ('<rect x="%g" y="%g" width="%g" height="%g"/>'):format(-width / 2, -height / 2, width, height)
  else
    shape = ('<circle r="%g"/>'):format(obstacle.radius)
  end
  local x, y = obstacle.position:unpack()
  return ('<g transform="translate(%g %g) rotate(%g)" fill="%s">%s</g>'):format(x, y, obstacle.heading, SOLID, shape)
end

---@param observer table
---@param color string
---@return string
local function draw_view(observer, color)
  local points = table.concat(observer:view():polygon(), " ")
  return ('<polygon points="%s" fill="%s" opacity="0.25"/>'):format(points, color)
end

---@param agent table
---@param color string
---@return string
local function draw_agent(agent, color)
  local x, y = agent.position:unpack()
  return ('<circle cx="%.1f" cy="%.1f" r="6" fill="%s"/>'):format(x, y, color)
    .. label(x, y - 11, agent.name, 'text-anchor="middle" font-size="12"')
end

---Draws the world as it is now. Whoever sees or is seen is red.
---@param world table
---@param caption string
---@return string panel
function picture.panel(world, caption)
  local parts = { label(0, -10, caption, 'font-size="15"') }
  for _, obstacle in ipairs(world:obstacles()) do
    parts[#parts + 1] = draw_obstacle(obstacle)
  end
  for _, agent in ipairs(world:agents()) do
    local color = #agent:seen_by() > 0 and ALARMED or UNSEEN
    if agent.vision then
      color = #agent:visible_targets() > 0 and ALARMED or CALM
      table.insert(parts, 1, draw_view(agent, color))
    end
    parts[#parts + 1] = draw_agent(agent, color)
  end
  return table.concat(parts, "\n")
end

---Lays panels out in rows.
---@param panels string[]
---@param width integer of one panel
---@param height integer
---@return string svg
function picture.sheet(panels, width, height)
  local across, down = width + MARGIN, height + MARGIN + CAPTION_HEIGHT
  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif">'):format(
      MARGIN + COLUMNS * across,
      MARGIN + math.ceil(#panels / COLUMNS) * down
    ),
    '<rect width="100%" height="100%" fill="#fbfaf7"/>',
  }
  for index, panel in ipairs(panels) do
    local x = MARGIN + (index - 1) % COLUMNS * across
    local y = MARGIN + CAPTION_HEIGHT + math.floor((index - 1) / COLUMNS) * down
    parts[#parts + 1] = ('<g transform="translate(%d %d)">\n%s\n</g>'):format(x, y, panel)
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end

return picture
