---Park and Miller's generator, so that every Lua makes the same scenes.
---@param seed? integer a small number, for another sequence
---@return fun(low: number, high: number): number
return function(seed)
  local state = 20240229 + 7919 * (seed or 0)
  return function(low, high)
    state = state * 16807 % 2147483647
    return low + (high - low) * state / 2147483647
  end
end
