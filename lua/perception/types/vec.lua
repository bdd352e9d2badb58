---@meta _

---An immutable vector.
---@class perception.Vec
---@field x number
---@field y number
---@field z number
---@operator add(perception.Point): perception.Vec
---@operator sub(perception.Point): perception.Vec
---@operator mul(number|perception.Vec): perception.Vec
---@operator div(number): perception.Vec
---@operator unm: perception.Vec
local Vec = {}

---@return number
function Vec:length() end

---@return number
function Vec:length_squared() end

---@param point perception.Point
---@return number
function Vec:distance(point) end

---@param point perception.Point
---@return number
function Vec:dot(point) end

---@param point perception.Point
---@return perception.Vec
function Vec:cross(point) end

---@param point perception.Point
---@return number degrees 0 to 180
function Vec:angle(point) end

---@return perception.Vec unit of length 1, or zero for zero
function Vec:normalized() end

---@param point perception.Point
---@param t number 0 gives this vector, and 1 the point
---@return perception.Vec
function Vec:lerp(point, t) end

---@param degrees number
---@param axis? perception.Point +z
---@return perception.Vec
function Vec:rotated(degrees, axis) end

---@return number x
---@return number y
---@return number z
function Vec:unpack() end

return Vec
