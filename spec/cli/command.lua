-- Runs the real command, on the interpreter that runs the specs, in a folder of its own.
local command = {}

command.INTERPRETER = rawget(_G, "jit") and "luajit" or "lua" .. _VERSION:match "%d%.%d"

local function quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

function command.read(path)
  local file = io.open(path, "rb")
  local text = file and file:read "*a"
  return file and file:close() and text or nil
end

-- Returns the exit `code`, `out`, `err`, and as `files` the text of each name in `wanted`.
function command.run(line, files, wanted)
  local folder = os.tmpname()
  os.remove(folder)
  os.execute("mkdir -p " .. quote(folder .. "/levels"))
  for name, text in pairs(files or {}) do
    local file = assert(io.open(folder .. "/" .. name, "wb"))
    file:write(text)
    file:close()
  end
  local shell = 'root=$PWD; cd %s && %s "$root/tools/command.lua" %s >out 2>err; echo $? >code'
  os.execute(shell:format(quote(folder), command.INTERPRETER, line))
  local result = { code = tonumber(command.read(folder .. "/code")), files = {} }
  result.out, result.err = command.read(folder .. "/out"), command.read(folder .. "/err")
  for _, name in ipairs(wanted or {}) do
    result.files[name] = command.read(folder .. "/" .. name)
  end
  os.execute("rm -r " .. quote(folder))
  return result
end

-- A scene whose `body` starts on line 2.
function command.scene(body, duration)
  return ("return { version = 1, duration = %s,\n%s\n}"):format(duration or 4, body)
end

function command.contains(text, part)
  assert(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text:sub(1, 3000)))
end

return command
