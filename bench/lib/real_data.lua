-- Finds the real levels that spec/reference uses too. They are not part of the project: PERCEPTION_DATA names their
-- folder.
local FOLDER = os.getenv "PERCEPTION_DATA" or "../shared/data"

---@param name string
---@return string? path nil if the file is missing, which is printed
return function(name)
  local path = FOLDER .. "/" .. name
  local file = io.open(path)
  if not file then
    print(("  skipped: %s is missing; set PERCEPTION_DATA to its folder"):format(path))
    return nil
  end
  file:close()
  return path
end
