local command = require "spec.cli.command"

-- The greatest x of each zone in a picture.
local function right_edges(body)
  local result = command.run("run s.lua --svg a.svg", { ["s.lua"] = command.scene(body, 0) }, { "a.svg" })
  assert(result.code == 0, result.err)
  local edges = {}
  for path in result.files["a.svg"]:match('<g class="view (.-)</g>'):gmatch ' d="(.-)"' do
    edges[#edges + 1] = -math.huge
    for x in path:gmatch "(%-?[%d.]+) %-?[%d.]+" do
      edges[#edges] = math.max(edges[#edges], tonumber(x))
    end
  end
  return edges
end

describe("a scene's picture", function()
  for _, ignore in ipairs { '"hatch"', '{ "hatch" }' } do
    it("draws every kind of zone through ignore = " .. ignore, function()
      local edges = right_edges(
        [[
        obstacles = { wall { name = "hatch", points = { 2, -9, 2, 9 } }, wall { points = { 4, -9, 4, 9 } } },
        agents = { agent { ignore = ]]
          .. ignore
          .. [[, vision = { range = 8, fov = 20, zones = {
          { range = 8, fov = 10 }, { range = math.huge, fov = 10 }, { name = "far", range = 1e13, fov = 10 } } } } }]]
      )
      assert.same({ edges[1], edges[1], edges[1], edges[1] }, edges)
    end)
  end
end)
