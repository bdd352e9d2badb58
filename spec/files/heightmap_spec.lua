local expect = require "spec.support.expect"
local heightmap = require "perception.heightmap"
local perception = require "perception"
local reference_data = require "spec.support.reference_data"
local support = require "spec.files.support"

local GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\nNODATA_value -9999\n1 2 3\n4 5.5 -6\n"
local RAW = "\1\0\2\0\3\0\0\1\255\255\10\0"

local function load_bytes(path, bytes, options)
  options = options or {}
  options.read = support.reader { [path] = bytes }
  return heightmap.load(path, options)
end

describe("heightmap.load", function()
  local grid = { heights = { { 4, 5.5, -6 }, { 1, 2, 3 } }, cell_size = 2.5 }

  it("reads an ASCII grid with its top row last, for add_terrain", function()
    assert.same(grid, load_bytes("a.asc", GRID))
    local world = perception.world { axes = "z-up" }
    world:add_terrain(load_bytes("a.asc", GRID))
    assert.near(2, world:ground_at({ 2.5, 2.5 }).point.z, 1e-12)
    local changed = load_bytes("a", GRID, { flip = false, scale = 2, cell_size = 7 })
    assert.same({ heights = { { 2, 4, 6 }, { 8, 11, -12 } }, cell_size = 7 }, changed)
  end)

  it("reads a RAW in either byte order, first row first", function()
    local heights = { { 1, 2, 3 }, { 256, 65535, 10 } }
    assert.same({ heights = heights, cell_size = 1 }, load_bytes("a.raw", RAW, { columns = 3, rows = 2 }))
    assert.same(heights, load_bytes("a.bytes", RAW, { rows = 2 }).heights)
    assert.same(
      { { 768, 1 }, { 256, 512 } },
      load_bytes("a.R16", RAW:sub(1, 8), { big_endian = true, flip = true }).heights
    )
    assert.equal(80 + 53 * 256, load_bytes("a.raw", "P5\n\0\0\0\0\0").heights[1][1])
  end)

  it("reads PGM of 8 and 16 bits, even when a sample looks like a space", function()
    assert.same({ { 3, 255 }, { 10, 32 } }, load_bytes("a.pgm", "P5\n# GIMP\n2 2\n255\n\10\32\3\255").heights)
    assert.same({ { 3, 255 }, { 10, 32 } }, load_bytes("a.pgm", "P5\r\n2 2\r\n255\r\n\10\32\3\255").heights)
    assert.same({ { 768, 1 }, { 256, 512 } }, load_bytes("a.pgm", "P5 2 2 65535\n" .. RAW:sub(1, 8)).heights)
  end)

  it("reads a RAW of 8 bits", function()
    assert.same({ { 2, 0 }, { 4, 510 } }, load_bytes("a.raw", "\1\0\2\255", { bits = 8, scale = 2 }).heights)
    assert.same(
      { { 1, 0, 2, 0, 3, 0 }, { 0, 1, 255, 255, 10, 0 } },
      load_bytes("a", RAW, { bits = 8, rows = 2 }).heights
    )
    support.refused("give its true 'bits'", load_bytes("a.raw", "\1\0\2\255"))
    expect.error_with({ "'bits' must be 8 or 16, got 32" }, function()
      heightmap.load("a.raw", { bits = 32 })
    end)
  end)

  it("reads the first image of a PGM that holds several", function()
    for _, first in ipairs {
      "P5 2 2 255\n\10\2\3\4",
      "P5 2 2 255\r\10\2\3\4",
      "P5 2 2 255\r\n\10\2\3\4",
      "P2 2 2 255 10 2 3 4\n",
    } do
      assert.same({ { 3, 4 }, { 10, 2 } }, load_bytes("a.pgm", first .. "P5 3 2 255\nabcdef").heights)
    end
    support.refused("promises 4 bytes", load_bytes("a.pgm", "P5 2 2 255\n12345"))
  end)

  it("takes -9999 for missing data, unless an ASCII grid names another value", function()
    local text = GRID:gsub("NODATA[^\n]*\n", ""):gsub("%-6", "-9999")
    support.refused("a.asc:7: column 3 has no data (-9999)", load_bytes("a.asc", text))
    assert.equal(-9999, load_bytes("a.asc", "NODATA_value -1\n" .. text).heights[1][3])
  end)

  describe("with millions of samples", function()
    local SIDE, strip = 2049, {}
    for index = 1, 2 * SIDE do
      strip[index] = string.char(index % 256, math.floor(index / 256))
    end
    local rows = {}
    for row = 1, SIDE do
      rows[row] = table.concat(strip, "", row, row + SIDE - 1)
    end
    local function load_large(options)
      return assert(load_bytes("a.raw", table.concat(rows), options))
    end

    it("gives rows that can be read and changed like any list", function()
      local fields = load_large { scale = 0.5, flip = true }
      local heights, count = fields.heights, 0
      for _ in pairs(heights[2]) do
        count = count + 1
      end
      for _ in ipairs(heights[3]) do
        count = count + 1
      end
      assert.same({ SIDE, SIDE, 2 * SIDE, 1.5 }, { #heights, #heights[1], count, heights[SIDE][3] })
      assert.is_nil(heights[4][SIDE + 1])
      heights[5][2] = -7
      local terrain = perception.world():add_terrain(fields)
      assert.same({ -7, 1023.5 }, { terrain:get(2, 5), terrain:get(3, 5) })
      for row = 1, SIDE, 64 do
        assert.same({ (SIDE + 1 - row) / 2, (2 * SIDE - row) / 2 }, { terrain:get(1, row), terrain:get(SIDE, row) })
      end
      heights[9][9] = "high"
      expect.error_with({ "heights[9][9]" }, function()
        perception.world():add_terrain(fields)
      end)
      support.refused("over the limit of 1e12", load_bytes("a.raw", table.concat(rows), { scale = 1e12 }))
    end)

    it("takes no other empty row for one of its own", function()
      local bytes = "\1\0\2\0"
      for _, metatable in ipairs { {}, { bytes }, { bytes, 1, 2, 2, false, 1 }, { bytes, -1, 2, 2, false, 1 } } do
        expect.error_with({ "at least 2 rows and 2 columns" }, function()
          perception.world():add_terrain { heights = { setmetatable({}, metatable), { 1, 2 } } }
        end)
      end
    end)

    it("gives a sound terrain even if the game spoils the rows while it is being added", function()
      local fields = load_large()
      fields.position = setmetatable({}, {
        __index = function()
          fields.heights[1], fields.heights[2][1] = "gone", 0 / 0
          return 0
        end,
      })
      local terrain = perception.world():add_terrain(fields)
      assert.same({ 0, 0, 3 }, { terrain:get(5, 1), terrain:get(1, 2), terrain:get(2, 2) })
    end)
  end)

  it("reads the same however the text is saved", function()
    local texts = support.variants_of(GRID)
    texts[#texts + 1], texts[#texts + 2] = GRID:upper(), GRID:lower()
    for _, text in ipairs(texts) do
      assert.same(grid, load_bytes("a.asc", text))
    end
    for _, text in ipairs(support.variants_of("P2\n# note\n2 2\n9\n1 2\n3 4\n")) do
      assert.same({ { 3, 4 }, { 1, 2 } }, load_bytes("a.pgm", text).heights)
    end
    support.in_folder(function(folder)
      support.write(folder .. "/côte est.asc", GRID)
      assert.same(grid, heightmap.load(folder .. "/côte est.asc"))
    end)
  end)

  it("names the cause of a mistake", function()
    support.refused("a.asc:8: '5,5' has a decimal comma", load_bytes("a.asc", (GRID:gsub("5%.5", "5,5"))))
    support.refused("a.asc:5: '2,5' has a decimal comma", load_bytes("a.asc", (GRID:gsub("2%.5", "2,5"))))
    support.refused("a.asc:8: column 3 has no data", load_bytes("a.asc", (GRID:gsub("%-6", "-9999.0"))))
    support.refused("3 by 2 heights, but the file has 7", load_bytes("a.asc", GRID .. "7"))
    support.refused("wider than the limit", load_bytes("a.asc", (GRID:gsub("2%.5", "4e11"))))
    support.refused("square cells", load_bytes("a.asc", (GRID:gsub("cellsize", "dx 1\ndy"))))
    support.refused("the file is 3 by 2", load_bytes("a.asc", GRID, { rows = 3 }))
    support.refused("do not make a square", load_bytes("a.raw", RAW))
    support.refused("do not make the 'columns'", load_bytes("a.raw", RAW, { columns = 4 }))
    support.refused("promises 4 bytes", load_bytes("a.pgm", "P5 2 2 255\n123"))
    support.refused("not a greyscale PGM", load_bytes("a.ppm", "P6 2 2 255\n123"))
    support.refused("a PNG image", load_bytes("a.png", "\137PNG\r\n\26\n"))
    support.refused("empty", load_bytes("a.raw", ""))
    expect.error_with({ "heightmap_spec.lua:", "heightmap.load: 'scale' must be a number" }, function()
      heightmap.load("a.raw", { scale = 0 / 0 })
    end)
  end)

  it("refuses a header that is over the limits", function()
    support.refused("over the limit", load_bytes("a.pgm", "P5 9000 9000 255\n"))
    support.refused("over the limit", load_bytes("a.asc", "ncols 4294967296 nrows 4294967296 cellsize 1"))
    support.refused("over the limit", load_bytes("a.raw", RAW, { columns = 2000000, rows = 2 }))
  end)

  reference_data.it("gives the Jacksboro heights from GDAL's three files", "jacksboro.lua", function(known)
    local stem = (os.getenv("PERCEPTION_DATA") or "../shared/data") .. "/jacksboro."
    for extension, options in pairs { asc = {}, pgm = { cell_size = 90 }, r16 = { cell_size = 90, flip = true } } do
      local fields, wrong = assert(heightmap.load(stem .. extension, options)), 0
      for row, values in ipairs(known.heights) do
        for column, value in ipairs(values) do
          wrong = wrong + (fields.heights[row][column] == value and 0 or 1)
        end
      end
      assert.same({ 0, 257, 257, known.cell_size }, { wrong, #fields.heights, #fields.heights[1], fields.cell_size })
    end
  end)
end)
