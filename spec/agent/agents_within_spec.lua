local expect = require "spec.support.expect"
local perception = require "perception"

describe("agents_within", function()
  local world
  before_each(function()
    world = perception.world()
    world:add_agent { name = "far", position = { 3, 4 }, layer = "player" }
    world:add_agent { name = "older", position = { 0, 2 }, eye_height = 50 }
    world:add_agent { name = "younger", position = { 0, 0, -2 }, layer = "animal" }
    world:add_agent { name = "off", position = { 0, 0 }, enabled = false }
    world:add_agent { name = "wide", position = { 6, 0 }, radius = 5 }
  end)

  it("lists enabled agents by the distance to their position, then by age", function()
    expect.names("older younger far", world:agents_within({ 0, 0 }, 5))
    expect.names("older younger far wide", world:agents_within({ 0, 0 }, math.huge))
    expect.names("far", world:agents_within({ 3, 4 }, 0))
  end)

  it("filters by layer", function()
    expect.names("far", world:agents_within({ 0, 0 }, 9, "player"))
    expect.names("younger far", world:agents_within({ 0, 0 }, 9, { "player", "animal" }))
    expect.names("", world:agents_within({ 0, 0 }, 9, "ghost"))
  end)

  it("refills a list, dropping what was in it", function()
    local list = { 1, 2, 3, 4, 5 }
    assert.equal(list, world:agents_within({ 0, 0 }, 2, nil, list))
    expect.names("older younger", list)
    assert.is_nil(list[5])
  end)

  it("returns any number of agents", function()
    for i = 1, 3000 do
      world:add_agent { position = { 5000 - i, 0 }, layer = "crowd" }
    end
    local found = world:agents_within({ 0, 0 }, 5000, "crowd")
    assert.same({ 3000, 2000, 4999 }, { #found, found[1].position.x, found[3000].position.x })
  end)
end)
