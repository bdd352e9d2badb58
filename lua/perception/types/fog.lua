---@meta _

---@class perception.FogFields
---@field columns integer
---@field rows integer
---@field team? perception.Team
---@field position? perception.Point the first corner
---@field cell_size? number 1
---@field height? number above the ground, of the point that must be seen; 0

---A fog-of-war grid. Its fields are read-only.
---@class perception.Fog: perception.FogFields
---@field position perception.Vec
---@field cell_size number
---@field height number
local Fog = {}

---Works out what the team's observers see now.
function Fog:update() end

---@param column integer
---@param row integer
---@return "visible"|"explored"|"hidden"
function Fog:get(column, row) end

---@return string bytes row by row: 255 visible, 128 explored, 0 hidden
function Fog:bytes() end

return Fog
