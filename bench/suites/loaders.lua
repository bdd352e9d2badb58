-- Large level files, each read and added to a world in a process of its own, since a process has one peak of memory.
local large_files = require "bench.lib.large_files"

local ROUNDS = 2
local MOST_OVER_KEPT = 2
-- LuaExpat and dkjson are on Lua's own paths, which the benchmarks leave out.
local COMMAND = 'LUA_PATH_5_4="$LUA_PATH_5_4;;" LUA_CPATH_5_4="$LUA_CPATH_5_4;;" lua5.4 bench/lib/load_file.lua %s %s'

local function best_load(path, option)
  local best = { seconds = math.huge }
  for _ = 1, ROUNDS do
    local process = assert(io.popen(COMMAND:format(path, option or "")))
    local seconds, peak, kept, distances = process:read("*n", "*n", "*n", "*n")
    process:close()
    assert(distances, "bench/lib/load_file.lua failed")
    best = { seconds = math.min(seconds, best.seconds), peak = peak, kept = kept, distances = distances }
  end
  return best
end

local function with_file(name, measure)
  local stem = os.tmpname()
  local path = stem .. "-" .. name
  local file = assert(io.open(path, "wb"))
  large_files[name](file)
  file:close()
  local ok, problem = pcall(measure, path)
  os.remove(path)
  os.remove(stem)
  assert(ok, problem)
end

---@type bench.Suite
return {
  limits = function()
    local rows = {}
    local function add_rows(title, load)
      rows[#rows + 1] = { ours = title .. ": seconds", value = load.seconds }
      rows[#rows + 1] = { ours = title .. ": MB at the peak", value = load.peak }
      return load
    end
    with_file("triangles.obj", function(path)
      add_rows("an OBJ of 500,000 triangles", best_load(path))
    end)
    with_file("quads.obj", function(path)
      add_rows("the same as quads, with normals", best_load(path))
    end)
    with_file("hills.raw", function(path)
      local title = "a RAW of 4,097 x 4,097"
      local load = add_rows(title, best_load(path))
      rows[#rows + 1] = { ours = title .. ": peak over kept", value = load.peak / load.kept, at_most = MOST_OVER_KEPT }
    end)

    local apart
    with_file("csv.tmx", function(path)
      apart = add_rows("a Tiled map of 1,024 x 1,024, an obstacle per wall", best_load(path))
    end)
    -- A checkout from before `merge` can still give the figures above.
    for _, name in ipairs(require("perception.tiled").objects and { "csv.tmx", "base64.tmx", "map.json" } or {}) do
      with_file(name, function(path)
        local merged = add_rows("the same with merge, from " .. name, best_load(path, "merge"))
        assert(math.abs(merged.distances - apart.distances) < 1e-6, "merging changed what rays hit")
      end)
    end
    return rows
  end,
}
