-- What the specs of the loaders share.
local assert = require "luassert"
local busted = require "busted"

local support = {}

-- A `read` option over a table of texts by path.
function support.reader(files)
  return function(path)
    return files[path], "no such file"
  end
end

function support.contents(path)
  local file = io.open(path, "rb")
  local bytes = file and file:read("*a")
  return bytes, file and file:close()
end

function support.write(path, bytes)
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
end

function support.output_of(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

-- Calls `work` with a folder that is deleted afterwards.
function support.in_folder(work)
  local folder = support.output_of("mktemp -d"):match("[^\n]+")
  local ok, message = pcall(work, folder)
  os.execute(("rm -r '%s'"):format(folder))
  if not ok then
    error(message, 0)
  end
end

-- Each gives the reason why a spec cannot run, or nil.
function support.lacks_libraries()
  for _, module in ipairs { "dkjson", "lxp", "zlib" } do
    if not pcall(require, module) then
      return module .. " is missing; install lua-dkjson, lua-expat and lua-zlib"
    end
  end
end

function support.lacks_file(path, package)
  return not support.contents(path) and ("%s is missing; install %s"):format(path, package) or nil
end

function support.lacks_program(name)
  return support.output_of("command -v " .. name) == "" and name .. " is not installed" or nil
end

-- Gives an `it` whose specs are pending if there is a reason, or fail under PERCEPTION_REQUIRE_DATA.
function support.it_unless(reason)
  local is_required = (os.getenv("PERCEPTION_REQUIRE_DATA") or "") ~= ""
  return not reason and busted.it
    or function(title)
      local declare = is_required and busted.it or busted.pending
      declare(title .. ": " .. reason, function()
        error(reason, 0)
      end)
    end
end

function support.refused(words, result, message)
  assert.is_nil(result)
  assert.matches(words, message, 1, true)
end

-- The same text as editors and other systems save it.
function support.variants_of(text)
  return {
    "\239\187\191" .. text,
    (text:gsub("\n", "\r\n")),
    (text:gsub("\n", "\r")),
    "\n" .. text:gsub("\n", "\n \n") .. "\n\n",
    (text:gsub(" ", "\t")),
    (text:gsub("\n$", "")),
  }
end

-- An obstacle's corners on the map, flat.
function support.corners(obstacle)
  local corners = obstacle.points
  for i = 1, #corners, 2 do
    corners[i], corners[i + 1] = corners[i] + obstacle.position.x, corners[i + 1] + obstacle.position.y
  end
  return corners
end

-- Plain tables that say all that a map's obstacles are.
function support.describe(obstacles, message)
  local list = {}
  for index, obstacle in ipairs(assert(obstacles, message)) do
    list[index] = { position = { obstacle.position:unpack() } }
    for field in ("kind name layer data points radius cells cell_size"):gmatch("%S+") do
      list[index][field] = obstacle[field]
    end
  end
  return list
end

return support
