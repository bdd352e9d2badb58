---@meta _
-- The module's functions. The files in this folder are for editors, and are never run.

---A `vec`, an agent, `{x, y[, z]}`, or anything with `x`, `y` and perhaps `z`.
---@alias perception.Point perception.Vec|perception.Agent|number[]|{ x: number, y: number }
---@alias perception.Axes "screen"|"z-up"|"y-up"|"unity"
---@alias perception.Side "left"|"right"|"center"
---@alias perception.Layers string|string[]
---@alias perception.Team string|number

---Angles are in degrees, times in seconds, and distances in your own unit.
---@class perception
local perception = {}

---@param x number
---@param y number
---@param z? number 0
---@return perception.Vec
---@overload fun(point: perception.Point): perception.Vec
function perception.vec(x, y, z) end

---@param fields? perception.WorldFields
---@return perception.World
function perception.world(fields) end

---A read-only profile that agents can share.
---@param fields perception.VisionFields
---@return perception.Vision
function perception.vision(fields) end

---A read-only profile that agents can share.
---@param fields? perception.HearingFields
---@return perception.Hearing
function perception.hearing(fields) end

---A read-only profile that agents can share.
---@param fields? perception.AwarenessFields
---@return perception.Awareness
function perception.awareness(fields) end

---Whether the target is within `range`, and within `fov / 2` of `forward` in 3D.
---@param origin perception.Point
---@param forward perception.Point
---@param target perception.Point
---@param range number
---@param fov number the full angle, 0 to 360
---@return boolean
function perception.in_sector(origin, forward, target, range, fov) end

---Whether the target is less than 90 degrees from `forward`.
---@param origin perception.Point
---@param forward perception.Point
---@param target perception.Point
---@return boolean
function perception.in_front(origin, forward, target) end

---@param origin perception.Point
---@param forward perception.Point
---@param target perception.Point
---@param axes? perception.Axes needed unless every `z` is 0
---@return perception.Side side "center" when dead ahead or behind
function perception.side(origin, forward, target, axes) end

---@param origin perception.Point
---@param forward perception.Point
---@param target perception.Point
---@param axes? perception.Axes needed unless every `z` is 0
---@return number degrees on the ground, over -180 and up to 180; right is positive
function perception.bearing(origin, forward, target, axes) end

---@param heading number
---@param axes? perception.Axes
---@return perception.Vec direction of length 1
function perception.direction(heading, axes) end

---@param direction perception.Point
---@param axes? perception.Axes needed unless `z` is 0
---@return number degrees from 0 to under 360
function perception.heading(direction, axes) end

---@param normal perception.Point
---@param axes perception.Axes
---@return number degrees from up
function perception.slope(normal, axes) end

return perception
