-- Suggests the name that was probably meant.
local spelling = {}

---Edits from one word to another, where swapping two neighbours is one edit.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row, above = { [0] = i }, rows[i - 1]
    rows[i] = row
    for j = 1, #b do
      row[j] = i == 0 and j
        or math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
  end
  return rows[#a][#b]
end

---@param word string
---@param known table its string keys are the candidates
---@return string hint " (did you mean 'x'?)", or "" when nothing is close
---@return string? nearest
function spelling.hint(word, known)
  local nearest, least = nil, math.floor((#word + 1) / 3)
  for name in pairs(known) do
    if type(name) == "string" then
      local edits = distance(word:lower(), name:lower())
      if edits < least or (edits == least and (not nearest or name < nearest)) then
        nearest, least = name, edits
      end
    end
  end
  return nearest and (" (did you mean '%s'?)"):format(nearest) or "", nearest
end

return spelling
