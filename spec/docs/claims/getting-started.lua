-- What the first steps say, beyond what they print.
local assert = require "luassert"
local awareness_fixture = require "spec.support.awareness_fixture"

local CLAIMS = {}

function CLAIMS.Suspicion(game)
  for crouching, seconds in pairs { [false] = 2, [true] = 8 } do
    game.guard:forget()
    game.thief.data.crouching = crouching
    awareness_fixture.run(game.world, seconds - 0.25, 4)
    assert.equal("suspicious", game.guard:memory(game.thief).state)
    game.world:update(0.25)
    assert.equal("alerted", game.guard:memory(game.thief).state)
  end
  assert.is_true(game.reload())
end

return { claims = CLAIMS }
