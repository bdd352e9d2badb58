-- Stops a handler, action or rule that never returns, and gives each error a designer's file and line.
local watchdog = {}

local INSTRUCTIONS_PER_TICK = 10000
local TICKS_PER_STEP = 5000

---The scene or rule file that a chunk's name stands for. Lua cuts a long name short, at either end.
---@param name string
---@param scene perception.BuiltScene
---@return string?
local function designer_path(name, scene)
  local tail = name:match "^%.%.%.(.+)"
  for _, path in ipairs { scene.file.path, scene.rules_path } do
    if path == name or tail and path:sub(-#tail) == tail or #name > 50 and path:sub(1, #name) == name then
      return path
    end
  end
end

---@param problem any
---@param scene perception.BuiltScene
---@param fallback_line integer of the scene file, for an error that names no place
---@return string
function watchdog.locate(problem, scene, fallback_line)
  local message = tostring(problem)
  local name, line, rest = message:match "^(.-):(%d+): (.*)"
  local path = name and designer_path(name, scene)
  if path then
    return ("%s:%s: %s"):format(path, line, rest)
  end
  return ("%s:%d: %s"):format(scene.file.path, math.max(fallback_line, 1), message)
end

---@param scene perception.BuiltScene
---@return table? frame the innermost call that is running a designer's code
local function designer_frame(scene)
  for level = 2, 12 do
    local frame = debug.getinfo(level, "Sl")
    if not frame or designer_path(frame.short_src, scene) then
      return frame
    end
  end
end

---Calls `work`, which must call `feed` at each step. Only a designer's code, and what that calls, is counted.
---@param scene perception.BuiltScene
---@param work fun(feed: function)
function watchdog.run(scene, work)
  local ticks = 0
  local function tick()
    local frame = designer_frame(scene)
    if not frame then
      return
    end
    ticks = ticks + 1
    if ticks > TICKS_PER_STEP then
      -- From now on at every instruction, so that a loop around a pcall ends too.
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
  debug.sethook(tick, "", INSTRUCTIONS_PER_TICK)
  local ok, problem = pcall(work, function()
    ticks = 0
  end)
  debug.sethook()
  if not ok then
    error(watchdog.locate(problem, scene, 1), 0)
  end
end

return watchdog
