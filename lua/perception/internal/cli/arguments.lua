-- Reads the command line.
local arguments = {}

---@class perception.Request
---@field command "check"|"run"|"help"|"version"
---@field files string[]
---@field svg? string
---@field html? string
---@field at? number

local OPTIONS = { check = {}, run = { svg = true, html = true, at = true } }
local SWITCHES = { ["--help"] = "help", ["-h"] = "help", ["--version"] = "version" }

---@param request table
---@return string? complaint
local function finish(request)
  if #request.files == 0 then
    return request.command .. " needs a file"
  elseif request.command == "run" and #request.files > 1 then
    return "run takes one scene, not " .. #request.files
  elseif request.svg and request.svg == request.html then
    return "--svg and --html name the same file"
  elseif request.svg == request.files[1] or request.html == request.files[1] then
    return "the output would overwrite the scene"
  elseif request.at then
    local at = tonumber(request.at)
    if not (at and at >= 0 and at < math.huge) then
      return ("--at takes a number of seconds, not '%s'"):format(request.at)
    end
    request.at = at
    return not request.svg and "--at chooses the moment for --svg, which is missing" or nil
  end
end

---@param words string[]
---@return perception.Request?, string?
function arguments.parse(words)
  local command = words[1]
  local request, options = { command = command, files = {} }, OPTIONS[command]
  if SWITCHES[command] then
    return { command = SWITCHES[command], files = {} }
  elseif not options then
    return nil, command and ("unknown command '%s'"):format(command) or "expected a command, check or run"
  end

  local index, only_files = 2, false
  while words[index] do
    local word = words[index]
    local name, equals, value = word:match "^%-%-([^=]+)(=?)(.*)"
    if only_files or not word:find "^%-." then
      request.files[#request.files + 1] = word
    elseif word == "--" then
      only_files = true
    elseif SWITCHES[word] then
      return { command = SWITCHES[word], files = {} }
    elseif not options[name] then
      return nil, ("%s has no option '%s'"):format(command, word)
    else
      if equals == "" then
        index = index + 1
        value = words[index] or ""
      end
      if value == "" or value:find "^%-%-" then
        return nil, ("--%s needs a value"):format(name)
      end
      request[name] = value
    end
    index = index + 1
  end

  local complaint = finish(request)
  return not complaint and request or nil, complaint
end

return arguments
