-- Measures what the Lua collector sees.
local memory = {}

local jit = rawget(_G, "jit")

local function bytes_allocated(action, first_round, last_round)
  local before = collectgarbage("count")
  for round = first_round, last_round do
    action(round)
  end
  return (collectgarbage("count") - before) * 1024
end

-- Bytes of Lua memory that 50 calls allocate, once 50 others have let buffers grow. The lesser half counts twice,
-- so that a buffer of the interpreter's own that happens to grow once is not taken for garbage.
function memory.garbage_of(action)
  local was_compiling = jit and jit.status()
  if was_compiling then -- traces count as Lua memory, and an old one can still start another while the compiler is off
    jit.off()
    jit.flush()
  end
  collectgarbage("stop")
  bytes_allocated(action, 1, 50)
  local half = math.min(bytes_allocated(action, 1, 25), bytes_allocated(action, 26, 50))
  collectgarbage("restart")
  if was_compiling then
    jit.on()
  end
  return 2 * half
end

-- How many of the values in the list that `make` returns outlive a full collection.
function memory.survivors_of(make)
  local watched = setmetatable({}, { __mode = "k" })
  coroutine.wrap(function() -- on its own stack, so that no stale slot keeps a value alive
    for _, value in ipairs(make()) do
      watched[value] = true
    end
  end)()
  memory.collect()
  local count = 0
  for _ in pairs(watched) do
    count = count + 1
  end
  return count
end

-- What a finalizer holds goes only in a later cycle.
function memory.collect()
  for _ = 1, 3 do
    collectgarbage()
  end
end

-- A value that calls `finalizer` when it is collected.
function memory.with_finalizer(finalizer)
  local newproxy = rawget(_G, "newproxy")
  if not newproxy then
    return setmetatable({}, { __gc = finalizer })
  end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalizer
  return proxy
end

return memory
