-- Builds SVG so that a designer's text stays text.
local markup = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local REPLACEMENT = "\239\191\189"
local SEQUENCES = {
  "^[\194-\223][\128-\191]$",
  "^\224[\160-\191][\128-\191]$",
  "^[\225-\236\238\239][\128-\191][\128-\191]$",
  "^\237[\128-\159][\128-\191]$",
  "^\240[\144-\191][\128-\191][\128-\191]$",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]$",
  "^\244[\128-\143][\128-\191][\128-\191]$",
}

---One byte that is not UTF-8 would make a viewer refuse the whole SVG.
---@param bytes string
---@return string
local function valid_character(bytes)
  for _, pattern in ipairs(SEQUENCES) do
    if bytes:find(pattern) then
      return bytes
    end
  end
  return REPLACEMENT
end

---@param text string
---@return string
function markup.escape(text)
  return (text:gsub('[&<>"]', ENTITIES):gsub("%c", " "):gsub("[\128-\255][\128-\191]*", valid_character))
end

---Like string.format, with every string argument escaped.
---@param format string
---@param ... string|number
---@return string
function markup.format(format, ...)
  local values = { ... }
  local index = 0
  return (
    format:gsub("%%[%d.]*[%a%%]", function(directive)
      if directive == "%%" then
        return "%"
      end
      index = index + 1
      local value = values[index]
      return type(value) == "string" and markup.escape(value) or directive:format(value)
    end)
  )
end

return markup
