-- Draws a run's ratios as SVG: bars that grow from the line at 1x, on a log scale.
-- The picture has a background of its own, so that it reads the same on a white page and a dark one.
local format = require("perception.internal.cli.markup").format

local chart = {}

local WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT = 900, 20, 440, 880
local HEADER, SECTION_HEADER, FOOTER = 88, 34, 12
local BAR_PITCH, BAR_HEIGHT, ROW_PADDING, LEAST_BARS = 12, 10, 5, 2.5
-- Kept free at each end of the scale for a bar's label.
local LABEL_ROOM = 76
-- In characters. A longer caption takes two lines, to stay clear of the bars.
local LONGEST_CAPTION = 68
local INK, FAINT_INK, RULE, PAPER = "#1f2328", "#59636e", "#d8dee4", "#ffffff"
local FASTER, SLOWER, SLOWER_ROW, OWN = "#1f6fb5", "#cf3a1e", "#fdece7", "#8793a0"

local function text(x, y, size, colour, anchor, content)
  return format(
    '<text x="%.1f" y="%.1f" font-size="%d" fill="%s" text-anchor="%s">%s</text>',
    x,
    y,
    size,
    colour,
    anchor,
    content
  )
end

local function rectangle(x, y, width, height, colour)
  return format('<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>', x, y, width, height, colour)
end

local function heading(y, size, content)
  return '<g font-weight="bold">' .. text(MARGIN, y, size, INK, "start", content) .. "</g>"
end

local function target_mark(x, y)
  return format('<path d="M%.1f %.1fl-4 -6h8z" fill="%s"/>', x, y, INK)
end

-- Gathers each contest's levels into one group, in the order run, and the groups into their sections.
local function sections_of(rows)
  local against_peers, against_itself = { title = "Against peers" }, { title = "Against the module's own plainer case" }
  local headline, groups = { title = "A real game's frame" }, {}
  for _, row in ipairs(rows) do
    if row.peer then
      local key = table.concat({ row.work, row.ours, row.peer }, "\t")
      if not groups[key] then
        groups[key] = {}
        table.insert(row.headline and headline or row.peerless and against_itself or against_peers, groups[key])
      end
      table.insert(groups[key], row)
    end
  end
  return { headline, against_peers, against_itself }
end

local function new_scale(rows)
  local low, high = 1 / 2, 2
  for _, row in ipairs(rows) do
    if row.peer then
      low, high = math.min(low, row.value, row.at_least or 1), math.max(high, row.value, row.at_least or 1)
    end
  end
  local left, width = PLOT_LEFT + LABEL_ROOM, PLOT_RIGHT - PLOT_LEFT - 2 * LABEL_ROOM
  local function x_of(ratio)
    return left + width * math.log(ratio / low) / math.log(high / low)
  end
  local ticks = {}
  for power = math.floor(math.log(low, 2)), math.ceil(math.log(high, 2)) do
    local x = x_of(2 ^ power)
    ticks[#ticks + 1] = x > PLOT_LEFT and x < PLOT_RIGHT and 2 ^ power or nil
  end
  return { x_of = x_of, ticks = ticks }
end

local function peer_wins(row)
  return row.value < 1 and not row.peerless
end

local function draw_bar(out, scale, row, y)
  local one, tip = scale.x_of(1), scale.x_of(row.value)
  local colour = row.peerless and OWN or peer_wins(row) and SLOWER or FASTER
  out[#out + 1] = rectangle(math.min(one, tip), y, math.abs(tip - one), BAR_HEIGHT, colour)
  -- The label stays clear of the target's mark.
  local target = row.at_least and scale.x_of(row.at_least) or tip
  local outward = row.value < 1 and -1 or 1
  local gap = outward * (target - tip)
  local x = (gap > 0 and gap < LABEL_ROOM and target or tip) + 5 * outward
  local label = (row.value < 10 and "%.2f× %s" or "%.1f× %s"):format(row.value, row.level or "")
  out[#out + 1] = text(x, y + BAR_HEIGHT - 1, 10, INK, outward < 0 and "end" or "start", label)
end

-- Returns where the next row starts.
local function draw_group(out, scale, group, top)
  local first, height = group[1], math.max(#group, LEAST_BARS) * BAR_PITCH + 2 * ROW_PADDING
  local middle = top + height / 2
  for _, row in ipairs(group) do
    if peer_wins(row) then
      out[#out + 1] = rectangle(MARGIN / 2, top, WIDTH - MARGIN, height, SLOWER_ROW)
      break
    end
  end
  out[#out + 1] = rectangle(MARGIN / 2, top, WIDTH - MARGIN, 1, RULE)
  for _, tick in ipairs(scale.ticks) do
    out[#out + 1] = rectangle(scale.x_of(tick) - 0.5, top, 1, height, tick == 1 and INK or RULE)
  end
  local sides = { first.ours, "against " .. first.peer }
  if #sides[1] + #sides[2] < LONGEST_CAPTION then
    sides = { table.concat(sides, " ") }
  end
  local title_y = middle + 4 - 6 * #sides
  out[#out + 1] = text(MARGIN, title_y, 13, INK, "start", first.work)
  for line, caption in ipairs(sides) do
    out[#out + 1] = text(MARGIN, title_y + 2 + 12 * line, 11, FAINT_INK, "start", caption)
  end
  for index, row in ipairs(group) do
    draw_bar(out, scale, row, middle + (index - 1 - #group / 2) * BAR_PITCH + 1)
  end
  if first.at_least then
    local x = scale.x_of(first.at_least)
    out[#out + 1] = target_mark(x, top + 7) .. rectangle(x - 0.75, top + 5, 1.5, height - 8, INK)
  end
  return top + height
end

local function draw_header(out, processor)
  out[#out + 1] = heading(30, 17, "How many times as fast perception is")
  local method = ("The other side's median time over ours, on a log scale. One core of %s."):format(processor)
  out[#out + 1] = text(MARGIN, 50, 12, FAINT_INK, "start", method)
  local keys = {
    { rectangle(0, -9, 14, BAR_HEIGHT, FASTER), "perception wins" },
    { rectangle(0, -9, 14, BAR_HEIGHT, SLOWER), "the peer wins" },
    { rectangle(0, -9, 14, BAR_HEIGHT, OWN), "no peer" },
    { target_mark(10, -5) .. rectangle(9.25, -7, 1.5, 10, INK), "target: at least this" },
  }
  for index, key in ipairs(keys) do
    local label = text(20, 0, 12, INK, "start", key[2])
    out[#out + 1] = format('<g transform="translate(%d 74)">', MARGIN + 140 * (index - 1)) .. key[1] .. label .. "</g>"
  end
end

---@param rows bench.Row[] of a run, the processor's first
---@return string? svg nil if there is no ratio to draw
function chart.svg(rows)
  local out, scale, y = {}, new_scale(rows), HEADER
  for _, section in ipairs(sections_of(rows)) do
    if #section > 0 then
      y = y + SECTION_HEADER
      out[#out + 1] = heading(y - 8, 13, section.title)
      for _, tick in ipairs(scale.ticks) do
        local label = tick < 1 and ("1/%g"):format(1 / tick) or ("%g×"):format(tick)
        local is_power_of_four = math.floor(math.log(tick) / math.log(2) + 0.5) % 2 == 0 -- more labels would overlap
        out[#out + 1] = is_power_of_four and text(scale.x_of(tick), y - 8, 11, FAINT_INK, "middle", label) or nil
      end
      for _, group in ipairs(section) do
        y = draw_group(out, scale, group, y)
      end
    end
  end
  if #out == 0 then
    return nil
  end
  draw_header(out, rows[1].processor)
  local height = math.ceil(y + FOOTER)
  return table.concat({
    format(
      '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"',
      WIDTH,
      height,
      WIDTH,
      height
    ),
    '  role="img" font-family="Helvetica, Arial, sans-serif">',
    "<title>The speed of perception beside its peers</title>",
    format('<rect width="%d" height="%d" rx="8" fill="%s"/>', WIDTH, height, PAPER),
    table.concat(out, "\n"),
    "</svg>\n",
  }, "\n")
end

return chart
