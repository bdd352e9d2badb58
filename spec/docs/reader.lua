-- Runs a page's examples as a reader would: typed into one program, in a folder that holds the page's files.
-- LÖVE loads this too, so it does without busted.
local reader = {}

local function compile(source, name, globals)
  local setfenv = rawget(_G, "setfenv")
  if setfenv then
    return setfenv(assert(rawget(_G, "loadstring")(source, name)), globals)
  end
  return assert(load(source, name, "t", globals))
end

-- Makes the caller's locals into globals, for later examples and the claims.
local function keep_locals(globals)
  for index = 1, math.huge do
    local name, value = debug.getlocal(2, index)
    if not name then
      return
    end
    globals[name] = value
  end
end

local function run_block(reading, block)
  local expected, before = {}, #reading.printed
  for line in block.code:gmatch "%-%-> ?([^\n]*)" do
    expected[#expected + 1] = line
  end
  -- The padding makes an error name the page's own line.
  local source = "local keep_locals = ...;" .. ("\n"):rep(block.line - 1) .. block.code .. ";keep_locals(_G)"
  compile(source, "@" .. reading.page.path, reading.globals)(keep_locals)
  local shown, printed = table.concat(expected, "\n"), table.concat(reading.printed, "\n", before + 1)
  if shown ~= printed then
    error(("%s:%d: the example shows\n%s\nbut prints\n%s"):format(reading.page.path, block.line, shown, printed), 0)
  end
end

local function new_reading(page, folder, given)
  local globals = setmetatable(given or {}, { __index = _G })
  local reading = { page = page, folder = folder, globals = globals, printed = {} }
  globals._G = globals
  function globals.print(...)
    local words = {}
    for i = 1, select("#", ...) do
      words[i] = tostring((select(i, ...)))
    end
    table.insert(reading.printed, table.concat(words, "\t"))
  end
  function reading.run(heading)
    for _, block in ipairs(page.blocks) do
      if block.heading == heading and block.language == "lua" and not block.file then
        run_block(reading, block)
      end
    end
  end
  return reading
end

-- Lua cannot change directory, so `io.open` is redirected instead.
local function in_directory(folder, work)
  local open = io.open
  rawset(io, "open", function(path, mode)
    return open(path:find "^/" and path or folder .. "/" .. path, mode or "r")
  end)
  local ok, message = xpcall(work, debug.traceback)
  rawset(io, "open", open)
  if not ok then
    error(message, 0)
  end
end

local function write_files(files)
  for name, bytes in pairs(files or {}) do
    local file = assert(io.open(name, "wb"))
    file:write(bytes)
    file:close()
  end
end

local function earlier_headings(page, example)
  local headings = {}
  for _, other in ipairs(page.examples) do
    if other == example then
      return headings
    end
    headings[#headings + 1] = (example.needs_love or not other.needs_love) and other.heading or nil
  end
end

-- Runs one example, and compares what it prints with its `-->` comments. `notes` may have:
--   needs    a function of a heading, which gives those to run first; by default all the earlier ones
--   files    what the examples read but the page does not show, by name
--   globals  what the host provides
--   claims   by heading, a function of the examples' variables and the reading, which checks what the text says
function reader.check(page, example, folder, notes)
  local reading = new_reading(page, folder, notes.globals)
  in_directory(folder, function()
    write_files(page.files)
    write_files(notes.files)
    for _, heading in ipairs(notes.needs and notes.needs(example.heading) or earlier_headings(page, example)) do
      reading.run(heading)
    end
    reading.run(example.heading)
    local claim = notes.claims and notes.claims[example.heading]
    if claim then
      claim(reading.globals, reading)
    end
  end)
end

-- Raises an error if a claim has lost its example, as it would when a heading is reworded.
function reader.check_claims_apply(page, claims, needs_love)
  local is_run = {}
  for _, example in ipairs(page.examples) do
    is_run[example.heading] = example.needs_love == needs_love
  end
  for heading in pairs(claims or {}) do
    assert(is_run[heading], ("%s has no such example under '%s'"):format(page.path, heading))
  end
end

return reader
