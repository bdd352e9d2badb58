-- What the LÖVE checks share. Busted does not run inside LÖVE.
local check = { passed = 0, failed = 0 }

function check.that(name, body)
  local ok, message = xpcall(body, debug.traceback)
  if ok then
    check.passed = check.passed + 1
  else
    check.failed = check.failed + 1
    print(("FAILED: %s\n%s"):format(name, message))
  end
end

-- The default tolerance is two steps of a colour byte.
function check.near(expected, actual, tolerance)
  local close = math.abs(expected - actual) <= (tolerance or 2 / 255)
  if not close then
    error(("expected %s, got %s"):format(expected, actual), 2)
  end
end

function check.raises(text, work, subject, options)
  local ok, message = pcall(function()
    work(subject, options)
  end)
  assert(not ok, "no error")
  assert(message:find(text, 1, true) and message:find "^check%.lua:%d+: [%l_]+: ", message)
end

function check.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

-- Draws on black, and returns a function of x and y that gives red, green and blue.
function check.render(draw)
  local canvas = love.graphics.newCanvas()
  love.graphics.push "all"
  love.graphics.setCanvas { canvas, stencil = true }
  love.graphics.clear(0, 0, 0, 1)
  love.graphics.setColor(1, 1, 1)
  local ok, message = pcall(draw)
  love.graphics.pop()
  assert(ok, message)
  local pixels = canvas:newImageData()
  canvas:release()
  return function(x, y)
    local red, green, blue = pixels:getPixel(math.floor(x), math.floor(y))
    return red, green, blue
  end
end

function check.red(pixel, x, y)
  return (pixel(x, y))
end

return check
