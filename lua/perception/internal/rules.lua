-- Rule files: named profiles that can be reloaded under the agents that use them.
local core = require "perception.core"
local designer_file = require "perception.internal.designer_file"
local spelling = require "perception.internal.spelling"

local rules = {}

---@param named table
---@return string[] names its string keys
local function sorted_names(named)
  local names = {}
  for name in pairs(named) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names)
  return names
end

---@param fresh table what the file returned
---@param live table<string, userdata> the profiles in use
---@return string? message
---@return string? name the entry at fault
local function find_mistake(fresh, live)
  local added = {}
  for name in pairs(fresh) do
    if type(name) ~= "string" then
      return "every profile needs a name, as in: return { guard = vision { range = 10 } }"
    end
    added[name] = not live[name] or nil
  end
  for _, name in ipairs(sorted_names(fresh)) do
    local kind, old_kind = core.private.kind_of(fresh[name]), live[name] and core.private.kind_of(live[name])
    if not kind then
      local message = "'%s' must be made by vision {}, hearing {} or awareness {}, but is a %s"
      return message:format(name, type(fresh[name])), name
    elseif old_kind and kind ~= old_kind then
      return ("'%s' is in use as %s, and cannot become %s on a reload"):format(name, old_kind, kind), name
    end
  end
  for _, name in ipairs(sorted_names(live)) do
    if fresh[name] == nil then
      local _, renamed = spelling.hint(name, added)
      local cure = renamed and ("is '%s' a misspelling of it?"):format(renamed) or "put it back, or restart the game"
      return ("'%s' has gone, but agents may still use it; %s"):format(name, cure), renamed
    end
  end
end

---@param path string
---@param read? perception.Read
---@return table<string, userdata>? profiles
---@return function|string|nil reload or the message
function rules.load(path, read)
  local profiles, live = {}, {} -- the game gets `profiles` and may change it, so `live` is a private copy
  local function check(fresh)
    return find_mistake(fresh, live)
  end

  local function reload()
    local fresh, message = designer_file.run(path, { read = read, check = check })
    if not fresh then
      return nil, message
    end
    local old, new, added = {}, {}, {}
    for _, name in ipairs(sorted_names(fresh)) do
      local profile = fresh[name]
      if live[name] then
        old[#old + 1], new[#new + 1] = live[name], profile
      else -- a copy, since two names that share a profile now may be given different ones by a reload
        added[name] = core[core.private.kind_of(profile)] { extends = profile }
      end
    end
    if #old > 0 then
      core.private.redefine(old, new)
    end
    for name, profile in pairs(added) do
      live[name], profiles[name] = profile, profile
    end
    return true
  end

  local ok, message = reload()
  if not ok then
    return nil, message
  end
  return profiles, reload
end

return rules
