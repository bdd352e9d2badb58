---Adds values to the end of a list.
---@param list any[]
---@param ... any
return function(list, ...)
  for _, value in ipairs { ... } do
    list[#list + 1] = value
  end
end
