-- Runs bench/run.lua inside LÖVE, with the same arguments and no window.

---@return fun(): integer loop that ends the program at once
function love.run()
  assert(loadfile("bench/run.lua"))(arg[2], arg[3], arg[4], arg[5])
  return function()
    return 0
  end
end
