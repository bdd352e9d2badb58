---@meta _

---@class perception.FogFields
---@field columns integer
---@field rows integer
---@field team? perception.Team|perception.Team[] a list for allies
---@field position? perception.Point the first corner
---@field cell_size? number 1
---@field height? number above the ground, of the point that must be seen; 0
---@field max_rise? number only surfaces at most this far above `position` are ground; no limit
---@field observers? perception.Layers the layers of agents that clear it; all. Reads as a list
---@field method? "exact"|"approximate" "exact"
---@field min_strength? number for "exact": a cell must be seen at a strength above this
---@field blocked_by? perception.Layers for "approximate": the layers that cast shadows; all. Reads as a list

---A fog-of-war grid. Its fields are read-only.
---@class perception.Fog: perception.FogFields
---@field position perception.Vec
---@field cell_size number
---@field height number
---@field method "exact"|"approximate"
local Fog = {}

---Works out what the team's observers see now.
function Fog:update() end

---@param column integer
---@param row integer
---@return "visible"|"explored"|"hidden"
function Fog:get(column, row) end

---The state of the cell under a point; "hidden" outside the grid.
---@param point perception.Point
---@return "visible"|"explored"|"hidden"
function Fog:at(point) end

---@return string bytes row by row: 255 visible, 128 explored, 0 hidden
function Fog:bytes() end

---Sets every cell.
---@param bytes string as `bytes` gives them
function Fog:load(bytes) end

return Fog
