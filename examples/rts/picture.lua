-- Draws maps of a square z-up world, whose cells are one unit wide, side by side in one SVG picture. North is up.

local picture = {}

local SCALE, MARGIN, TEXT_HEIGHT, KEY_WIDTH = 6, 16, 26, 78
local CONTOUR_INTERVAL = 1
local TEAM_COLORS = { Blue = "#1d5fe0", Red = "#e02d24" }
local FOG_KEY = { { "visible", "#d5e6a3" }, { "explored", "#7d8a78" }, { "hidden", "#2a2f38" } }
local SITE_KEY = {
  { "fits", "#b5dd9a" },
  { "slope", "#d9764a" },
  { "step", "#f0cd6b" },
  { "collision", "#a98bd0" },
  { "no_ground", "#b9bec7" },
}

---@param x number
---@param y number
---@param text string
---@param attributes string
---@return string
local function label(x, y, text, attributes)
  local escaped = text:gsub("[&<]", { ["&"] = "&amp;", ["<"] = "&lt;" })
  return ('<text x="%.1f" y="%.1f" %s>%s</text>'):format(x, y, attributes, escaped)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param attributes string
---@return string
local function rectangle(x, y, width, height, attributes)
  return ('<rect x="%g" y="%g" width="%g" height="%g" %s/>'):format(x, y, width, height, attributes)
end

---Colours each cell by its state, darker in every other band of height so that the hills show, and adds the key.
---@param parts string[]
---@param world table
---@param cells integer
---@param key string[][] each state and its colour
---@param state_of fun(column: integer, row: integer): string
local function draw_cells(parts, world, cells, key, state_of)
  local fills = {}
  for index, entry in ipairs(key) do
    local x, y = (index - 1) * KEY_WIDTH, cells * SCALE + 10
    fills[entry[1]] = ('fill="%s"'):format(entry[2])
    parts[#parts + 1] = rectangle(x, y, 10, 10, fills[entry[1]]) .. label(x + 14, y + 9, entry[1], 'font-size="11"')
  end
  for row = 1, cells do
    for column = 1, cells do
      local x, y = (column - 1) * SCALE, (cells - row) * SCALE
      parts[#parts + 1] = rectangle(x, y, SCALE, SCALE, fills[state_of(column, row)])
      if math.floor(world:ground_at({ column - 0.5, row - 0.5 }).point.z / CONTOUR_INTERVAL) % 2 == 1 then
        parts[#parts + 1] = rectangle(x, y, SCALE, SCALE, 'opacity="0.12"')
      end
    end
  end
end

---@param thing table a unit or a building
---@param cells integer
---@return string
local function draw_thing(thing, cells)
  local shape
  if thing.layer == "unit" then
    shape = ('<circle r="5" fill="%s" stroke="white"/>'):format(TEAM_COLORS[thing.team])
  else
    local width, depth = (thing.size * SCALE):unpack()
    local attributes = ('fill="%s" transform="rotate(%g)"'):format(TEAM_COLORS.Blue, -thing.heading)
    shape = rectangle(-width / 2, -depth / 2, width, depth, attributes)
  end
  local style = 'text-anchor="middle" font-size="11"'
  local name = label(0, -16, thing.name, style .. ' stroke="white" stroke-width="3"')
    .. label(0, -16, thing.name, style)
  local x, y = thing.position:unpack()
  return ('<g transform="translate(%.1f %.1f)">%s%s</g>'):format(x * SCALE, (cells - y) * SCALE, shape, name)
end

---@param parts string[]
---@param world table
---@param cells integer
---@param shows fun(thing: table): boolean
local function draw_things(parts, world, cells, shows)
  for _, things in ipairs { world:obstacles(), world:agents() } do
    for _, thing in ipairs(things) do
      if thing.layer ~= "ground" and shows(thing) then
        parts[#parts + 1] = draw_thing(thing, cells)
      end
    end
  end
end

---Draws a team's fog, the units that it sees, and the buildings, which are all Blue's, on Blue's map.
---@param world table
---@param cells integer
---@param team string
---@param fog table
---@return string panel
function picture.fog(world, cells, team, fog)
  local parts = { label(0, -10, ("What %s sees"):format(team), 'font-size="15"') }
  draw_cells(parts, world, cells, FOG_KEY, function(column, row)
    return fog:get(column, row)
  end)
  draw_things(parts, world, cells, function(thing)
    if thing.layer == "unit" then
      return world:team_sees(team, thing)
    end
    return team == "Blue"
  end)
  return table.concat(parts, "\n")
end

---Draws the verdict on a building centred on each cell.
---@param world table
---@param cells integer
---@param can_build fun(position: number[], heading: number): boolean, table
---@return string panel
function picture.sites(world, cells, can_build)
  local parts = { label(0, -10, "Where a building may stand", 'font-size="15"') }
  draw_cells(parts, world, cells, SITE_KEY, function(column, row)
    local ok, report = can_build({ column - 0.5, row - 0.5 }, 0)
    return ok and "fits" or report.reason
  end)
  draw_things(parts, world, cells, function()
    return true
  end)
  return table.concat(parts, "\n")
end

---@param cells integer
---@param panels string[]
---@return string svg
function picture.sheet(cells, panels)
  local across = cells * SCALE + MARGIN
  local width, height = MARGIN + #panels * across, across + 2 * TEXT_HEIGHT + MARGIN
  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif">'):format(width, height),
    rectangle(0, 0, width, height, 'fill="#fbfaf7"'),
  }
  for index, panel in ipairs(panels) do
    local x = MARGIN + (index - 1) * across
    parts[#parts + 1] = ('<g transform="translate(%d %d)">\n%s\n</g>'):format(x, MARGIN + TEXT_HEIGHT, panel)
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end

return picture
