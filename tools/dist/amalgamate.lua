-- Usage: amalgamate.lua FILE...
-- Prints perception.c: the template, filled with these C files of src/ and Lua files of lua/.

-- These include system headers under conditions, so they go whole before the C++ namespace opens.
local PLATFORM_HEADERS = { "base/config.h", "simd/float.h" }
local LONGEST_PIECE = 4000 -- bytes; C promises string literals of 4095

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return (text:gsub("\r\n", "\n"))
end

---Gives what a line declares for other files internal linkage. The sources start all such names with `pc_`.
---@param line string
---@param in_header boolean
---@return string
local function make_private(line, in_header)
  if line:find "^extern const " or line:find "^const [%w_]+ pc_[%w_]+ =" then
    return "PC_SHARED " .. line:gsub("^extern ", "")
  elseif
    in_header
    and line:find "^%a[%w_ *]*[ *]pc_[%w_]+%("
    and not (line:find "^static" or line:find "^PC_INLINE")
  then
    return "static " .. line
  end
  return line
end

local included = {}
local kernels -- the file that `#include KERNELS` stands for

---Appends a file of src/, with the files that it includes in place.
---@param name string as an #include gives it, or the path of the file that the build generates from src/page
---@param lines string[]
---@param system_includes string[] gets the includes of system headers
local function expand(name, lines, system_includes)
  if included[name] then
    return
  end
  local is_header = name:find "%.h$" ~= nil
  included[name] = is_header
  lines[#lines + 1] = ("\n/* ---- src/%s ---- */"):format(name:match "/(page)_lines%.c$" or name)

  local macros = {}
  for line in read(name:find "/page_lines%.c$" and name or "src/" .. name):gmatch "(.-)\n" do
    kernels = line:match '^#define KERNELS "(.-)"' or kernels
    local inner = line:match '^#include "(.-)"' or line == "#include KERNELS" and kernels
    if inner then
      expand(inner, lines, system_includes)
    elseif line:find "^#include <" then
      local may_be_conditional = system_includes == lines
      system_includes[#system_includes + 1] = (may_be_conditional or not included[line]) and line or nil
      included[line] = true
    else
      lines[#lines + 1] = make_private(line, is_header)
      macros[#macros + 1] = name:find "%.c$" and line:match "^#define ([%w_]+)" or nil
    end
  end
  for _, macro in ipairs(macros) do
    lines[#lines + 1] = "#undef " .. macro
  end
end

local ESCAPES = { ["\n"] = "\\n", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param text string
---@return string literals one for each line
local function c_string(text)
  local literals = {}
  for line in text:gmatch "[^\n]*\n?" do
    local escaped = line:gsub('[%c"\\\128-\255]', function(byte)
      return ESCAPES[byte] or ("\\%03o"):format(byte:byte())
    end)
    local without_trigraphs = escaped:gsub("%?%?+", function(marks)
      return ("\\?"):rep(#marks)
    end)
    literals[#literals + 1] = line ~= "" and '    "' .. without_trigraphs .. '"' or nil
  end
  return table.concat(literals, "\n")
end

---@param paths string[]
---@return string definition of the array `scripts`
local function embed_scripts(paths)
  local lines, entries = {}, {}
  for number, path in ipairs(paths) do
    local text, file = read(path), path:gsub("^lua/", "")
    local module = file:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
    lines[#lines + 1] = ("/* ---- %s ---- */\nstatic const char *const script_%d[] = {"):format(path, number)
    for first = 1, #text, LONGEST_PIECE do
      lines[#lines + 1] = "    (" .. c_string(text:sub(first, first + LONGEST_PIECE - 1)):sub(5) .. "),"
    end
    lines[#lines + 1] = "    NULL};\n"
    entries[number] = ('    {"%s", "@%s", script_%d},\n'):format(module, file, number)
  end
  lines[#lines + 1] = "static const Script scripts[] = {\n" .. table.concat(entries) .. "    {NULL, NULL, NULL}};"
  return table.concat(lines, "\n")
end

local platform, core, scripts = {}, {}, {}
for _, name in ipairs(PLATFORM_HEADERS) do
  expand(name, platform, platform)
end
for _, path in ipairs(arg) do
  if path:find "%.lua$" then
    scripts[#scripts + 1] = path
  else
    expand((path:gsub("^src/", "")), core, platform)
  end
end

local parts = {
  platform = table.concat(platform, "\n"),
  core = table.concat(core, "\n"),
  scripts = embed_scripts(scripts),
}
local body = read("tools/dist/template.c"):gsub("^.-\n", "", 1):gsub("/%* insert: (%a+) %*/", parts)
io.write("/* perception in one file, for C11 or C++11. `make dist` generates it; do not edit it.\n\n")
io.write(read "LICENSE", "*/\n", body)
