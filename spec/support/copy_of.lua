-- A new table with the same keys and values. The values themselves are not copied.
return function(source)
  local copy = {}
  for key, value in pairs(source) do
    copy[key] = value
  end
  return copy
end
