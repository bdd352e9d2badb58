-- Makes finalizers run at chosen moments, on every Lua.
local memory = require "spec.support.memory"

local collector = {}

local jit = rawget(_G, "jit")

local function tune(pause, work, log_step_bytes)
  if _VERSION == "Lua 5.5" then
    collectgarbage("incremental")
    collectgarbage("param", "pause", pause)
    collectgarbage("param", "stepmul", pause == 0 and 0 or work) -- 0 makes a step a whole cycle
    collectgarbage("param", "stepsize", 2 ^ log_step_bytes)
    return
  elseif _VERSION == "Lua 5.4" then
    work = math.min(work, 1000)
    collectgarbage("incremental", 0, 0, log_step_bytes)
  end
  collectgarbage("setpause", pause)
  collectgarbage("setstepmul", work)
end

local chances_left, is_eager, was_compiling = 0, false, false

-- Does nothing while `ambush` is still waiting, unless `now`.
function collector.relax(now)
  if is_eager and (now or chances_left == 0) then
    chances_left, is_eager = 0, false
    tune(200, 200, 13)
    if was_compiling then
      jit.on()
    end
  end
end

-- Lua 5.2 puts off its next cycle once a finalizer has allocated.
local function make_cycle_due()
  if _VERSION == "Lua 5.2" then
    collectgarbage("restart")
  end
end

-- Runs a whole cycle wherever Lua may collect, and at the `chance`th such place runs `action` as a finalizer.
function collector.ambush(chance, action)
  local function count_down()
    if chances_left > 0 then
      chances_left = chances_left - 1
      if chances_left == 0 then
        action()
      else
        memory.with_finalizer(count_down)
        make_cycle_due()
      end
    end
  end
  was_compiling = jit and jit.status()
  if was_compiling then -- compiled code cannot finish a cycle, and with no pause it would try for ever
    jit.off()
    jit.flush()
  end
  tune(0, 1e8, 24)
  collectgarbage()
  memory.with_finalizer(count_down)
  chances_left, is_eager = chance, true
  make_cycle_due()
end

-- Returns what `make` returned, once the collector has found it dead. Its own finalizers are then due, or have run.
function collector.revive(make)
  local revived
  coroutine.wrap(function() -- on its own stack, so that no stale slot keeps it alive
    local value, delays = make(), {}
    tune(200, 40, 1)
    collectgarbage() -- a cycle under way might have marked it already
    collectgarbage("stop")
    for i = 1, 2000 do -- more than one step finalizes
      delays[i] = memory.with_finalizer(type)
    end
    memory.with_finalizer(function()
      revived = delays and value
    end)
  end)()
  repeat
    collectgarbage("step", 0)
  until revived
  collectgarbage("stop")
  return revived
end

function collector.restart()
  tune(200, 200, 13)
  collectgarbage("restart")
end

return collector
