---Park and Miller's generator, so that every Lua makes the same scenes.
---@return fun(low: number, high: number): number
return function()
  local state = 20240229
  return function(low, high)
    state = state * 16807 % 2147483647
    return low + (high - low) * state / 2147483647
  end
end
