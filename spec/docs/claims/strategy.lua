-- What the page of recipes for strategy games says of each.
local assert = require "luassert"
local expect = require "spec.support.expect"

local CLAIMS = {}

CLAIMS["The map"] = function(game)
  for x, height in pairs { [0] = 1, [26] = 1, [32] = 7, [56] = 1, [58] = 0, [64] = -3 } do
    assert.equal(height, game.world:height_at(x, 64))
  end
end

CLAIMS["An army"] = function(game)
  local enemies = game.tick(1 / 30, { { 24, 10 }, { 14, 10 }, { 39, 10 } })
  assert.same({ game.knight, game.archer, false }, enemies)
  assert.same({ true }, { game.knight.data.red, game.squire.data.red })
  game.knight:remove()
  assert.is_nil(game.army:get(2))
  assert.is_false(game.tick(1 / 30, {})[1])
end

function CLAIMS.Fog(game)
  game.scout.position = { 24, 10, 1 }
  game.terrain:remove()
  game.fog:update()
  assert.equal("visible", game.fog:at { 36, 10 })
end

function CLAIMS.Allies(game)
  assert.equal("visible", game.fog:at(game.blue))
  local alone = game.world:fog { team = "red", columns = 64, rows = 64, method = "approximate" }
  alone:load(game.fog:bytes())
  alone:update()
  assert.equal("explored", alone:at(game.blue))

  game.green.vision, game.red.layer, game.blue.layer = game.eyes, "unit", "unit"
  game.world:update(1 / 30)
  assert.equal(game.red, (game.green:nearest_target()))
end

function CLAIMS.Radar(game)
  local function blips(...)
    game.world:update(1 / 30)
    game.fog:update()
    local answers = {}
    for index, unit in ipairs { ... } do
      answers[index] = game.is_blip(unit)
    end
    return answers
  end
  local near, behind_ridge = game.add_unit("blue", 12, 10), game.add_unit("blue", 45, 10)
  local too_far, aircraft = game.add_unit("blue", 51, 10), game.add_unit("blue", 0, 0)
  aircraft.position = { 49, 10, 100 }
  assert.same({ true, true, false, true }, blips(near, behind_ridge, too_far, aircraft))
  game.add_unit("red", 10, 10)
  assert.same({ false, true }, blips(near, behind_ridge))
end

CLAIMS["Cloaked units and detectors"] = function(game)
  local function is_seen(x, layer)
    game.spy.position, game.spy.layer = { x, 10, 1 }, layer
    game.world:update(1 / 30)
    return game.world:team_sees("red", game.spy)
  end
  game.add_unit("red", 19, 10)
  assert.same({ false, true, true }, { is_seen(20, "cloaked"), is_seen(16, "cloaked"), is_seen(20, "unit") })
end

CLAIMS["Saving fog"] = function(game)
  local scout = game.add_unit("red", 10, 10)
  game.fog:update()
  scout.position = { 10, 50, 1 }
  game.fog:update()
  local saved = game.fog:bytes()
  game.save_fog "fog.bin"
  game.explore_everything()
  assert.equal("explored", game.fog:at { 60, 60 })
  game.load_fog "fog.bin"
  expect.error_with({ "length" }, function()
    game.fog:load "\0"
  end)
  assert.equal(saved, game.fog:bytes())
  assert.same({ "explored", "hidden" }, { game.fog:at { 10, 10 }, game.fog:at { 60, 60 } })
end

CLAIMS["Ghosts of buildings"] = function(game)
  local scout = game.add_unit("red", 10, 50)
  local fort = game.world:add_box { position = { 10, 10, 1 }, size = { 6, 6, 9 }, data = { health = 100 } }
  local function ghost_from(y, buildings)
    scout.position = { 10, y, 1 }
    game.update_ghosts(buildings)
    return game.ghosts[fort] and game.ghosts[fort].health
  end
  assert.is_nil(ghost_from(50, { fort }))
  assert.equal(100, ghost_from(20, { fort }))
  fort.data.health = 40
  assert.equal(100, ghost_from(50, { fort }))
  assert.equal(40, ghost_from(20, { fort }))
  fort:remove()
  assert.equal(40, ghost_from(50, {}))
  assert.is_nil(ghost_from(20, {}))
end

CLAIMS["A placement preview"] = function(game)
  assert.same({ true, 1 }, { game.preview(10, 10, 30) })
  assert.equal("Off the map", select(3, game.preview(1, 10, 0)))
  game.world:add_box { position = { 10, 10, 1 }, size = { 4, 4, 3 } }
  assert.is_false((game.preview(12, 10, 0)))
end

CLAIMS["Snapping to the nearest site"] = function(game)
  assert.equal(game.perception.vec(10.5, 10.5), game.nearest_site(10.1, 10.9, 5))
  assert.equal(game.perception.vec(1.5, 1.5), game.nearest_site(-1, -1, 5))
  assert.equal(game.perception.vec(39.5, 10.5), game.nearest_site(35, 10.4, 5))
end

function CLAIMS.Docks(game)
  local dock, house = game.can_place_dock, game.can_place_house
  assert.same({ false, true, false, false }, { dock(50, 9, 0), dock(58, 9, 0), dock(61, 9, 0), dock(57, 9, 90) })
  assert.same({ true, false }, { house(56, 9), house(58, 9) })
end

function CLAIMS.Flattening(game)
  local site = { position = { 26.3, 10.6 }, size = { 3, 3, 3 }, blocked_by = {} }
  local _, before = game.world:can_place(site)
  local building = game.build_on_level_ground(26.3, 10.6, 3)
  local _, after = game.world:can_place(site)
  assert.is_true(before.step > 1)
  assert.same({ 0, before.height, before.height }, { after.step, after.lowest, building.position.z })
  assert.is_nil(game.build_on_level_ground(30, 30, 4))
end

function CLAIMS.Storeys(game)
  game.add_unit("red", 12, 40).position = { 12, 40, 1 }
  game.lower_fog:update()
  game.upper_fog:update()
  assert.same({ "visible", "hidden" }, { game.lower_fog:at { 13, 40 }, game.upper_fog:at { 13, 40 } })

  local upstairs = game.add_unit("blue", 12, 40)
  upstairs.layer = "upstairs"
  local function state_below(method, observers)
    local fields = { team = "blue", position = { 0, 0, 1 }, max_rise = 0.5, columns = 64, rows = 64 }
    fields.method, fields.observers = method, observers
    local fog = game.world:fog(fields)
    fog:update()
    return fog:at { 13, 40 }
  end
  assert.same(
    { "hidden", "visible", "hidden" },
    { state_below "exact", state_below "approximate", state_below("approximate", "unit") }
  )
end

-- Each recipe adds to the map on its own.
local function needs(heading)
  return heading == "The map" and {} or { "The map" }
end

return { claims = CLAIMS, needs = needs }
