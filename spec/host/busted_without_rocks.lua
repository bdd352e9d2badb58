-- Runs Debian's busted on Lua 5.5, for which Debian builds no C modules and whose loop variables are constants.
-- It stands in for the little that busted asks of LuaFileSystem, LuaSystem and lua-term.
package.path = package.path .. ";/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua"

local function shell_lines(command, path)
  local pipe = assert(io.popen(command:format("'" .. path:gsub("'", "'\\''") .. "'")))
  local text = pipe:read "*a"
  pipe:close()
  return text:gmatch "[^\n]+"
end

local function attributes(path, field)
  local kind = shell_lines("stat -L -c %%F %s 2>/dev/null", path)()
  local known = kind and { mode = kind == "directory" and kind or "file" }
  return known and field and known[field] or known
end

package.loaded["lfs"] = {
  attributes = attributes,
  symlinkattributes = attributes,
  currentdir = function()
    return shell_lines("cd %s && pwd", ".")()
  end,
  chdir = function(path)
    return path == "." or error "this runner cannot change its folder"
  end,
  dir = function(path)
    return shell_lines("ls -A %s", path)
  end,
}
package.loaded["system"] = { gettime = os.time, monotime = os.clock }
package.loaded["term"] = {
  isatty = function()
    return false
  end,
}

-- Gives a loop a local copy of each variable that it assigns to.
local function load_with_loop_copies(lines, path)
  local chunk, problem = load(table.concat(lines, "\n"), "@" .. path)
  local line, name = (problem or ""):match ":(%d+): attempt to assign to const variable '(.-)'"
  for at = tonumber(line) or 0, 1, -1 do
    if lines[at]:find("^%s*for .*%f[%w_]" .. name .. "%f[^%w_].* do%s*$") then
      lines[at] = ("%s local %s = %s"):format(lines[at], name, name)
      return load_with_loop_copies(lines, path)
    end
  end
  return assert(chunk, problem)
end

-- Only for busted and Penlight: the project's own Lua must load as it is.
table.insert(rawget(package, "searchers"), 2, function(module)
  local path = (module:find "^pl%." or module:find "^busted%.") and rawget(package, "searchpath")(module, package.path)
  if path then
    local lines = {}
    for line in io.lines(path) do
      lines[#lines + 1] = line
    end
    return load_with_loop_copies(lines, path), path
  end
end)

require "busted.runner" { standalone = false }
