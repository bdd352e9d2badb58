-- Draws a game as one SVG picture: each alliance's screen, the building sites, and a key. North is up.

local picture = {}

local SCALE, MARGIN, TITLE_HEIGHT = 4, 16, 26 -- in pixels; the first is the side of a cell
local CONTOUR_INTERVAL = 1.5
local INK, PAPER, RADAR_COLOR, DETECTOR_COLOR = "#20242b", "#fbfaf7", "#35d0e0", "#a03be0"
local ALLIANCE_COLORS = { West = "#1d5fe0", East = "#e02d24" }
-- What each byte of a fog or a placement map means, and its colour.
local FOG_KEY = { { 255, "visible", "#d9e8ae" }, { 128, "explored", "#7f8c7c" }, { 0, "never seen", "#2c313a" } }
local SITE_KEY = {
  { 0, "a building fits", "#b5dd9a" },
  { 3, "too steep", "#dd8a62" },
  { 4, "too uneven", "#f0d583" },
  { 2, "another building", "#b9a3d8" },
  { 1, "off the map", "#b9bec7" },
}

local function pixels(length)
  return math.floor(length * SCALE + 0.5)
end

local function placed(x, y, content)
  return ('<g transform="translate(%d %d)">%s</g>'):format(x, y, content)
end

local function on_map(game, thing, content)
  return placed(pixels(thing.position.x), pixels(game.cells - thing.position.y), content)
end

local function text(x, y, words, attributes)
  local escaped = words:gsub("[&<]", { ["&"] = "&amp;", ["<"] = "&lt;" })
  return ('<text x="%d" y="%d" %s>%s</text>'):format(x, y, attributes or "", escaped)
end

local function name_tag(name)
  local outline = ('text-anchor="middle" stroke="%s" stroke-width="3" stroke-linejoin="round"'):format(PAPER)
  return name and text(0, -11, name, outline) .. text(0, -11, name, 'text-anchor="middle"') or ""
end

local function box(width, height, color)
  local shape = '<rect x="%g" y="%g" width="%d" height="%d" fill="%s" stroke="white"/>'
  return shape:format(-width / 2, -height / 2, width, height, color)
end

local function ring(radius, color)
  return ('<circle r="%d" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="5 3"/>'):format(radius, color)
end

local SIGHT_RING = '<circle r="%d" fill="none" stroke="white" opacity="0.7"/>'
local SYMBOLS = {
  soldier = '<circle r="4.5" fill="%s" stroke="white"/>',
  detector = '<path d="M0-8L7 0L0 8L-7 0Z" fill="%s" stroke="white"/>',
  radar = '<path d="M0-8L8 6H-8Z" fill="%s" stroke="white"/>',
  spy = '<circle r="4.5" fill="white" stroke="%s" stroke-width="2.5"/>',
  blip = '<path d="M-4-4L4 4M4-4L-4 4" stroke="%s" stroke-width="2.5"/>',
}

-- One path for each colour, with a rectangle for each run of cells in a row.
local function cells_of(game, bytes, key)
  local paths = {}
  for index, entry in ipairs(key) do
    local runs = {}
    for row = 1, game.cells do
      local start
      for column = 1, game.cells + 1 do
        local matches = column <= game.cells and bytes:byte((row - 1) * game.cells + column) == entry[1]
        if start and not matches then
          runs[#runs + 1] = ("M%d %dH%dv1H%dz"):format(start - 1, game.cells - row, column - 1, start - 1)
        end
        start = matches and (start or column) or nil
      end
    end
    paths[index] = ('<path fill="%s" d="%s"/>'):format(entry[3], table.concat(runs))
  end
  return ('<g transform="scale(%d)" shape-rendering="crispEdges">%s</g>'):format(SCALE, table.concat(paths, "\n"))
end

-- Joins the points at which the sides of one cell cross a height. They are in tenths of a cell.
local function add_contour(lines, game, x, y, height)
  local corners, crossings = { { x, y }, { x + 1, y }, { x + 1, y + 1 }, { x, y + 1 } }, 0
  for index, from in ipairs(corners) do
    local to = corners[index % 4 + 1]
    local a, b = game.world:height_at(from[1], from[2]) - height, game.world:height_at(to[1], to[2]) - height
    if (a < 0) ~= (b < 0) then
      local across, up = from[1] + (to[1] - from[1]) * a / (a - b), from[2] + (to[2] - from[2]) * a / (a - b)
      local point = ("%d %d"):format(math.floor(10 * across + 0.5), math.floor(10 * (game.cells - up) + 0.5))
      lines[#lines + 1], crossings = (crossings % 2 == 0 and "M" or " ") .. point, crossings + 1
    end
  end
end

local function contours_of(game)
  local lines = {}
  for y = 0, game.cells - 1 do
    for x = 0, game.cells - 1 do
      local nearest = math.floor(game.world:height_at(x + 0.5, y + 0.5) / CONTOUR_INTERVAL)
      for step = math.max(nearest - 1, 0), nearest + 1 do
        add_contour(lines, game, x, y, (step + 0.5) * CONTOUR_INTERVAL)
      end
    end
  end
  local path = '<path id="contours" transform="scale(%g)" stroke="#8a7350" stroke-width="2" opacity="0.7" d="%s"/>'
  return path:format(SCALE / 10, table.concat(lines))
end

local function add_buildings(parts, game, shows)
  for _, obstacle in ipairs(game.world:obstacles()) do
    if obstacle.layer == "building" and shows(obstacle) then
      local shape = box(pixels(obstacle.size.x), pixels(obstacle.size.y), ALLIANCE_COLORS[obstacle.data.alliance])
      parts[#parts + 1] = on_map(game, obstacle, shape .. name_tag(obstacle.name))
    end
  end
end

local function range_rings(unit)
  if unit.data.kind == "radar" then
    return ring(pixels(unit.vision.range), RADAR_COLOR)
  end
  local sight = unit.name and SIGHT_RING:format(pixels(unit.vision.range)) or ""
  return sight .. (unit.data.kind == "detector" and ring(pixels(unit.vision.zones[1].range), DETECTOR_COLOR) or "")
end

local function screen_of(game, alliance)
  local tags = {}
  local parts = { cells_of(game, game.fogs[alliance]:bytes(), FOG_KEY), '<use href="#contours"/>' }
  add_buildings(parts, game, function(building)
    return building.data.alliance == alliance
  end)
  for _, unit in ipairs(game.units) do
    local appearance = game:appearance(alliance, unit)
    if appearance == "blip" then
      parts[#parts + 1] = on_map(game, unit, SYMBOLS.blip:format(RADAR_COLOR))
    elseif appearance == "shown" then
      local symbol = SYMBOLS[unit.data.kind]:format(ALLIANCE_COLORS[unit.team])
      parts[#parts + 1] = on_map(game, unit, (unit.team == alliance and range_rings(unit) or "") .. symbol)
      tags[#tags + 1] = unit.name and on_map(game, unit, name_tag(unit.name))
    end
  end
  return table.concat(parts, "\n") .. table.concat(tags, "\n")
end

local function sites_of(game)
  local parts = { cells_of(game, game:building_sites(), SITE_KEY), '<use href="#contours"/>' }
  add_buildings(parts, game, function()
    return true
  end)
  return table.concat(parts, "\n")
end

local function key_column(x, y, title, entries)
  local parts = { text(0, 0, title, 'font-weight="bold"') }
  for index, entry in ipairs(entries) do
    parts[#parts + 1] = placed(10, 24 * index, entry[1] .. text(20, 4, entry[2]))
  end
  return placed(x, y, table.concat(parts, "\n"))
end

local function swatches(key)
  local entries = {}
  for index, entry in ipairs(key) do
    entries[index] = { box(16, 16, entry[3]), entry[2] }
  end
  return entries
end

local function key()
  local on_dark = box(18, 18, FOG_KEY[3][3])
  return key_column(0, 16, "Fog", swatches(FOG_KEY))
    .. key_column(180, 16, "Building sites", swatches(SITE_KEY))
    .. key_column(0, 184, "Units and ground", {
      { SYMBOLS.soldier:format(INK), "soldier" },
      { SYMBOLS.spy:format(INK), "cloaked spy: only a detector sees it" },
      { on_dark .. SIGHT_RING:format(6), "how far a unit sees, but for shadows" },
      { ring(8, DETECTOR_COLOR), "how far the detector finds spies" },
      { on_dark .. ring(6, RADAR_COLOR), "how far the radar looks, through hills" },
      { on_dark .. SYMBOLS.blip:format(RADAR_COLOR), "an enemy in the fog, found by radar" },
      { '<path d="M-9 3Q0-9 9 3M-5 5Q0-1 5 5" fill="none" stroke="#8a7350"/>', "a hill, which casts a shadow" },
    })
end

---@param game table as game.lua makes it, with two alliances
---@return string svg
function picture.draw(game)
  local side, first, second = pixels(game.cells), game.alliances[1], game.alliances[2]
  local across, down = side + MARGIN, side + MARGIN + TITLE_HEIGHT
  local width, height = MARGIN + 2 * across, 2 * down + 6
  local parts = {
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"'):format(
      width,
      height,
      width,
      height
    ),
    (' font-family="sans-serif" font-size="12" fill="%s">'):format(INK),
    ('<defs>%s\n<clipPath id="map"><rect width="%d" height="%d"/></clipPath></defs>'):format(
      contours_of(game),
      side,
      side
    ),
    ('<rect width="%d" height="%d" fill="%s"/>'):format(width, height, PAPER),
  }
  for index, panel in ipairs {
    { ("What %s sees"):format(first), screen_of(game, first) },
    { ("What %s sees"):format(second), screen_of(game, second) },
    { "Where a building may stand", sites_of(game) },
    { "", key() },
  } do
    local content = ('%s<g clip-path="url(#map)">\n%s\n</g>'):format(text(0, -8, panel[1], 'font-size="16"'), panel[2])
    parts[#parts + 1] = placed(MARGIN + (index - 1) % 2 * across, TITLE_HEIGHT + 6 + (index > 2 and down or 0), content)
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end

return picture
