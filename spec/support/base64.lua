local LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

return function(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = group:byte(1, 3)
      local bits, letters = (a * 256 + (b or 0)) * 256 + (c or 0), ""
      for place = 3, 3 - #group, -1 do
        local index = math.floor(bits / 64 ^ place) % 64 + 1
        letters = letters .. LETTERS:sub(index, index)
      end
      return letters .. ("="):rep(3 - #group)
    end)
  )
end
