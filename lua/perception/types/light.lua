---@meta _

---@class perception.LightFields
---@field position? perception.Point
---@field heading? number 0
---@field forward? perception.Point in place of `heading`; may tilt
---@field range number may be `math.huge`
---@field fov? number the full angle; 360
---@field vertical_fov? number the full angle up and down; `fov` is then measured on the ground
---@field brightness? number what it gives at its own position; 1
---@field far_gain? number its gain falls evenly from 1 to this at `range`; 0
---@field blocked_by? perception.Layers the layers of obstacles that cast shadows; all
---@field follows? perception.Agent it sits at this agent's eye, in place of a pose of its own
---@field enabled? boolean true
---@field name? string
---@field data? any yours; an empty table

---@class perception.LightViewpoint
---@field height? number above its position, or above that of the agent it follows; where the light is

---@class perception.LightViewOptions: perception.LightViewpoint, perception.ViewOptions

---@class perception.LightScanOptions: perception.LightViewpoint, perception.ScanOptions

---A lamp or a flashlight.
---@class perception.Light
---@field position perception.Point reads as a `vec`; the pose cannot be set while it `follows` an agent
---@field heading number setting it levels `forward`
---@field forward perception.Point reads as a `vec`
---@field range number
---@field fov number
---@field vertical_fov? number
---@field brightness number
---@field far_gain number
---@field blocked_by? perception.Layers reads as a list
---@field follows? perception.Agent
---@field enabled boolean
---@field name? string
---@field data any yours
---@field removed boolean read-only
local Light = {}

---Takes it out of its world. It can still be read, but not changed.
function Light:remove() end

---The region that it shines on, on the level plane through it.
---@param options? perception.LightViewOptions
---@return perception.View
function Light:view(options) end

---The distance to the first hit in each slice of its cone, or -1.
---@param options? perception.LightScanOptions
---@return number[]
function Light:scan(options) end

return Light
