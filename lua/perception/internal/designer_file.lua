-- Runs a designer's Lua file among a few harmless globals, and words each failure as "file:line: message".
local core = require "perception.core"
local lines = require "perception.internal.designer_lines"
local source = require "perception.internal.files.source"
local spelling = require "perception.internal.spelling"

local designer_file = {}

local private = core.private
local os = rawget(_G, "os")
local clock = os and os.clock -- a host may withhold `os`, or only its clock

local BASICS = "assert error getmetatable ipairs next pairs print rawequal rawget rawset select setmetatable "
  .. "tonumber tostring type"

-- The count of instructions ends a loop alike on every machine. The clock catches one whose steps are slow.
local HOOK_PERIOD, MAX_INSTRUCTIONS, MAX_SECONDS = 1000, 1e7, 2
local ENDLESS = "the file was stopped because it ran for too long; is there a loop that never ends?"

---@class perception.DesignerFile
---@field path string
---@field text string with "\n" for every line end
---@field stopped_at integer? the line it had reached when it ran out of time

---@param path string
---@param read? perception.Read
---@return string
local function read_text(path, read)
  local text = source.text(source.bytes(path, read))
  return (text:gsub("^#![^\n]*", ""))
end

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in pairs(original) do
    copy[key] = value
  end
  return copy
end

---The `__index` of a file's globals.
---@param globals table
---@param name any
local function refuse_unknown(globals, name)
  name = tostring(name)
  local known = private.local_names(2)
  for global in pairs(globals) do
    known[global] = true
  end
  known["true"], known["false"], known["nil"] = true, true, true
  local hint = spelling.hint(name, known)
  if rawget(_G, name) ~= nil then
    hint = " (it is not available in this file)"
  elseif hint == "" then
    hint = (' (if it is text, write "%s")'):format(name)
  end
  error(("unknown name '%s'%s"):format(name, hint), 2)
end

---@param file perception.DesignerFile
---@param extra table?
---@return table
local function globals_for(file, extra)
  local globals = { math = copy_of(math), string = copy_of(string), table = copy_of(table) }
  for name in BASICS:gmatch("%S+") do
    globals[name] = _G[name]
  end
  for name in ("vec vision hearing awareness"):gmatch("%S+") do
    globals[name] = core[name]
  end
  globals.unpack = rawget(table, "unpack") or rawget(_G, "unpack")
  globals.table.unpack = globals.unpack

  -- A file may catch its own errors, but not the one that stops it.
  local function unless_stopped(...)
    if file.stopped_at then
      error(ENDLESS, 0)
    end
    return ...
  end
  function globals.pcall(...)
    return unless_stopped(pcall(...))
  end
  function globals.xpcall(action, handler, ...)
    return unless_stopped(xpcall(action, function(problem)
      return file.stopped_at and problem or handler(problem)
    end, ...))
  end

  for name, value in pairs(extra or {}) do
    globals[name] = value
  end
  return setmetatable(globals, { __index = refuse_unknown })
end

---Takes Lua's own "file:line:" off a message. Lua shortens a long path there.
---@param path string
---@param message string
---@return integer? line
---@return string rest
local function split_position(path, message)
  local _, sample = private.compile("=", "@" .. path, {})
  local prefix = sample:match("^(.*):1: "):gsub("%p", "%%%0")
  local line, rest = message:match("^" .. prefix .. ":(%d+): (.*)")
  return tonumber(line), --[[@as integer?]]
    rest or message
end

---@param file perception.DesignerFile
---@param message string
---@return integer line
---@return string message
local function explain_syntax(file, message)
  local line, rest = split_position(file.path, message)
  line = line or 1
  local code = lines.text_from(file.text, line):match("[^\n]*"):gsub('%b""', ""):gsub("%b''", ""):gsub("%-%-.*", "")
  if code:find("\226\128[\152\153\156\157]") then
    return line, 'curly quotes cannot enclose text; type straight ones, as in "text"'
  elseif code:find("\194\160") then
    return line, "this line holds a no-break space; type a plain one"
  elseif code:find("[\128-\255]") then
    return line, 'outside quotes and comments, Lua takes only ASCII; write a name in another script as ["name"] = ...'
  elseif rest:find("^'}' expected") and not rest:find("<eof>", 1, true) then
    return line, rest .. "; is a comma missing before it?"
  end
  return line, rest
end

---Calls the chunk, and stops it if it runs for too long.
---@param file perception.DesignerFile
---@param chunk function
---@return boolean ok
---@return any result
---@return integer? line the innermost of the file that was running when it failed
local function call_with_limit(file, chunk)
  local chunk_name, instructions, deadline = "@" .. file.path, 0, clock and clock() + MAX_SECONDS
  local function count()
    instructions = instructions + HOOK_PERIOD
    if instructions > MAX_INSTRUCTIONS or (clock and clock() > deadline) then
      file.stopped_at = file.stopped_at or private.running_line(chunk_name) or 1
      error(ENDLESS, 0)
    end
  end
  local failed_at
  local function note_line(problem)
    failed_at = private.running_line(chunk_name)
    return problem
  end
  local ok, result = private.call_watched(chunk, note_line, count, HOOK_PERIOD)
  return ok, result, failed_at
end

---@param file perception.DesignerFile
---@param options perception.DesignerFileOptions
---@return table? result
---@return integer? line
---@return string? message
local function evaluate(file, options)
  local chunk, syntax_error = private.compile(file.text, "@" .. file.path, globals_for(file, options.globals))
  if not chunk then
    return nil, explain_syntax(file, tostring(syntax_error))
  end
  local ok, result, failed_at = call_with_limit(file, chunk)
  if file.stopped_at then
    return nil, file.stopped_at, ENDLESS
  elseif not ok then
    local line, message = split_position(file.path, tostring(result))
    line = line or failed_at or lines.of_result(file.text)
    return nil, lines.within_call(file.text, line, message), message
  elseif type(result) ~= "table" then
    return nil, lines.of_result(file.text), "the file must end by returning a table, as in: return { name = ... }"
  end
  if options.check then
    local message, name = options.check(result)
    if message then
      local line = lines.of_result(file.text)
      local within = name and lines.of_field(lines.text_from(file.text, line), name)
      return nil, within and line + within - 1 or name and lines.of_field(file.text, name) or line, message
    end
  end
  return result
end

---@class perception.DesignerFileOptions
---@field read? perception.Read reads in place of `io.open`
---@field globals? table<string, any> what the file sees besides the basics, `vec` and the profile makers
---@field check? fun(result: table): string?, string? gives a mistake in the result, and the field whose line to blame

---@param path string
---@param options? perception.DesignerFileOptions
---@return table? result the table that the file returns
---@return string? message "file:line: message", or "file: message" when it cannot be read
function designer_file.run(path, options)
  options = options or {}
  local text, problem = source.attempt(path, read_text, path, options.read)
  if not text then
    return nil, problem
  end
  local result, line, message = evaluate({ path = path, text = text }, options)
  if not result then
    return nil, ("%s:%d: %s"):format(path, line, message)
  end
  return result
end

return designer_file
