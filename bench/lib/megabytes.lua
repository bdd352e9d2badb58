---This process's memory, as Linux counts it.
---@param field "VmHWM"|"VmRSS" the peak so far, or what it holds now
---@return number
return function(field)
  local file = assert(io.open("/proc/self/status"))
  local kilobytes = file:read("*a"):match(field .. ":%s*(%d+)")
  file:close()
  return kilobytes / 1024
end
