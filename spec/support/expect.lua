-- Assertions that several specs share.
local assert = require "luassert"

local expect = {}

-- Compares a vec with { x, y[, z] }, exactly unless a tolerance is given.
function expect.vector(expected, actual, tolerance)
  assert.equal("userdata", type(actual))
  for axis, value in ipairs { actual:unpack() } do
    local is_close = math.abs(value - (expected[axis] or 0)) <= (tolerance or 0)
    assert.is_true(is_close, ("expected (%s), got %s"):format(table.concat(expected, ", "), tostring(actual)))
  end
end

function expect.numbers(expected, actual, tolerance)
  assert.equal(#expected, #actual)
  for i, value in ipairs(expected) do
    if math.abs(value - actual[i]) > tolerance or actual[i] ~= actual[i] then
      error(("number %d should be %.17g, but is %.17g"):format(i, value, actual[i]), 2)
    end
  end
end

-- The names in a list of handles or records, as one string.
function expect.names_of(list)
  local names = {}
  for i, item in ipairs(list) do
    names[i] = item.name
  end
  return table.concat(names, " ")
end

function expect.names(expected, list)
  assert.equal(expected, expect.names_of(list))
end

-- Returns the message, which must hold each of the words.
function expect.error_with(words, action)
  local ok, message = pcall(action)
  assert.is_false(ok, "expected an error")
  message = tostring(message)
  for _, word in ipairs(words) do
    assert.is_truthy(message:find(word, 1, true), ("%q is missing from: %s"):format(word, message))
  end
  return message
end

return expect
