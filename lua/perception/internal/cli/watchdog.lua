-- Stops a handler, action or rule that never returns, and gives each error a designer's file and line.
local watchdog = {}

local INSTRUCTIONS_A_TICK = 10000
local TICKS_A_STEP = 5000

---The scene or rule file that a chunk's name stands for. Lua cuts a long name short, at either end.
---@param name string
---@param stage perception.Stage
---@return string?
local function designer_path(name, stage)
  local tail = name:match "^%.%.%.(.+)"
  for _, path in ipairs { stage.file.path, stage.rules_path } do
    if path == name or tail and path:sub(-#tail) == tail or #name > 50 and path:sub(1, #name) == name then
      return path
    end
  end
end

---@param problem any
---@param stage perception.Stage
---@param fallback_line integer of the scene file, for an error that names no place
---@return string
function watchdog.locate(problem, stage, fallback_line)
  local message = tostring(problem)
  local name, line, rest = message:match "^(.-):(%d+): (.*)"
  local path = name and designer_path(name, stage)
  if path then
    return ("%s:%s: %s"):format(path, line, rest)
  end
  return ("%s:%d: %s"):format(stage.file.path, math.max(fallback_line, 1), message)
end

---@param stage perception.Stage
---@return table? frame the innermost call that is running a designer's code
local function designer_frame(stage)
  for level = 2, 12 do
    local frame = debug.getinfo(level, "Sl")
    if not frame or designer_path(frame.short_src, stage) then
      return frame
    end
  end
end

---Calls `work`, which must call `feed` at each step. Only a designer's code, and what that calls, is counted.
---@param stage perception.Stage
---@param work fun(feed: function)
function watchdog.run(stage, work)
  local ticks = 0
  local function tick()
    local frame = designer_frame(stage)
    if not frame then
      return
    end
    ticks = ticks + 1
    if ticks > TICKS_A_STEP then
      -- From now on at every instruction, so that a loop round a pcall ends too.
      debug.sethook(tick, "", 1)
      error(("%s:%d: this never seems to finish; is it an endless loop?"):format(frame.short_src, frame.currentline), 0)
    end
  end

  -- LuaJIT calls no hook from compiled code.
  local jit = package.loaded.jit
  if jit then
    jit.off()
    jit.flush()
  end
  debug.sethook(tick, "", INSTRUCTIONS_A_TICK)
  local ok, problem = pcall(work, function()
    ticks = 0
  end)
  debug.sethook()
  if not ok then
    error(watchdog.locate(problem, stage, 1), 0)
  end
end

return watchdog
