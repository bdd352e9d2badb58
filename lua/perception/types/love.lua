---@meta _
-- The tables that perception.love takes. Its functions are annotated where they are written.

---@class perception.ConeStyle
---@field color? number[] red, green, blue and perhaps alpha, at the eye
---@field rim_color? number[] the same at full range; `color` at a fifth of its alpha
---@field edge? number the share of the range over which the rim fades out; 0.1
---@field side_fade? number the share of each half of the cone over which it fades to `outside`; 0
---@field outside? number the strength outside the cone; 0.15

---@class perception.DrawConeOptions: perception.ConeStyle, perception.AgentViewpoint
---@field rays? integer 256

---@class perception.DrawScanOptions: perception.ConeStyle
---@field origin perception.Point
---@field range number
---@field heading? number 0
---@field fov? number 360

---@class perception.PhysicsOptions
---@field blocks? fun(fixture: love.Fixture, observer: perception.Agent?, target: perception.Agent?): boolean?
