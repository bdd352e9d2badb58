---@meta _
-- Views and scans.

---@class perception.WorldViewpoint: perception.Filter
---@field origin perception.Point
---@field range number
---@field heading? number 0
---@field fov? number 360
---@field height? number of the eye above `origin`; 0

---@class perception.AgentViewpoint
---@field zone? string the name of one of its zones
---@field height? number of the eye above `position`; `eye_height`

---@class perception.ViewOptions
---@field method? "exact"|"rays" "rays" if the world has its own `raycast`, or else "exact"
---@field tolerance? number "exact": how far the sides that stand for an arc may stray from it; range / 1000
---@field resolution? number "rays": rays per degree across the cone; 1
---@field peripheral_rays? integer "rays": rays around the rest; 10
---@field edge_threshold? number "rays": neighbours that differ by more have an edge between them; range / 100
---@field edge_iterations? integer "rays": how often the angle at an edge is halved; 4
---@field target_height? number shows where a point this far above `position` or `origin` would be seen
---@field into? perception.View to refill

---@class perception.ScanOptions
---@field rays? integer 256
---@field into? table to refill

---@class perception.WorldViewOptions: perception.WorldViewpoint, perception.ViewOptions
---@field peripheral_range? number all around; 0

---@class perception.AgentViewOptions: perception.AgentViewpoint, perception.ViewOptions

---@class perception.WorldScanOptions: perception.WorldViewpoint, perception.ScanOptions

---@class perception.AgentScanOptions: perception.AgentViewpoint, perception.ScanOptions

---@class perception.ViewMeshOptions
---@field space? "world"|"local" "local" puts the eye at the origin, at heading 0
---@field into? table to refill

---A fan around vertex 1, the eye, facing up; with a `target_height`, separate patches. Each list is flat.
---@class perception.ViewMesh
---@field vertices number[]
---@field normals number[]
---@field uvs number[] (0.5, 0.5) at the eye; u is 1 at range to the right, and v is 1 at range ahead
---@field triangles integer[]

---The region that was seen when it was made. It does not change with the world.
---@class perception.View
local View = {}

---An error for a view with a `target_height`, which may have holes: use `mesh`.
---@param list? table to refill
---@return number[] coordinates flat, on the ground: the eye if it is a corner, then left to right
function View:polygon(list) end

---@param options? perception.ViewMeshOptions
---@return perception.ViewMesh
function View:mesh(options) end

---@return number
function View:area() end

---Whether a point is in or on the region, at any height.
---@param point perception.Point
---@return boolean
function View:contains(point) end

return View
