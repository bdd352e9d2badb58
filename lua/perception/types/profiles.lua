---@meta _
-- In a profile's fields, `false` clears what `extends` would give.

---The table is reused, so copy what you keep.
---@class perception.Sighting
---@field distance number eye to eye
---@field angle number from the observer's `forward`
---@field zone string "main", "peripheral" or a name of yours
---@field exposure number the share of the target's sight points that count
---@field strength number
---@field light number on the target, from 0 to 1

---Returns what multiplies the strength: false is 0, and true or nothing is 1.
---@alias perception.Rule
---| fun(observer: perception.Agent, target: perception.Agent, sighting: perception.Sighting): (number|boolean)?

---A further cone. It inherits nothing.
---@class perception.Zone
---@field name? string
---@field range number
---@field fov? number 360
---@field vertical_fov? number
---@field gain? number 1
---@field far_gain? number 1
---@field dark_gain? number 0

---@class perception.VisionFields
---@field range? number required, here or by `extends`; may be `math.huge`
---@field fov? number|false the full angle; 360
---@field vertical_fov? number|false the full angle up and down; `fov` is then measured on the ground
---@field far_gain? number|false gain falls evenly from 1 at the eye to this at `range`; 1
---@field dark_gain? number|false the share of its gain that is left with no light; 0
---@field lose_range? number|false a target already seen is kept out to here; `range`
---@field peripheral_range? number|false a zone all round; 0
---@field zones? perception.Zone[]|false
---@field targets? perception.Layers|false the layers of agents to look for; all
---@field blocked_by? perception.Layers|false the layers of obstacles that get in the way; all
---@field allies? boolean whether it looks at its own team; false
---@field min_strength? number|false a target is seen while its strength is above this; 0
---@field max_targets? integer|false only the nearest this many are seen; no limit
---@field interval? number|false seconds between looks; 0
---@field rule? perception.Rule|false
---@field extends? perception.Vision|false

---Read-only.
---@class perception.Vision
---@field range number
---@field fov number
---@field vertical_fov? number
---@field far_gain number
---@field dark_gain number
---@field lose_range number
---@field peripheral_range number
---@field zones? perception.Zone[]
---@field targets? perception.Layers
---@field blocked_by? perception.Layers
---@field allies boolean
---@field min_strength number
---@field max_targets? integer
---@field interval number
---@field rule? perception.Rule
---@field extends? perception.Vision

---@class perception.HearingFields
---@field sensitivity? number|false multiplies the range of every noise; 1
---@field muffle? table<string, number>|false by layer: what each stretch of it multiplies the range by
---@field extends? perception.Hearing|false

---Read-only.
---@class perception.Hearing
---@field sensitivity number
---@field muffle? table<string, number>
---@field extends? perception.Hearing

---@class perception.AwarenessFields
---@field fill_time? number|false seconds of sight at strength 1 from level 0 to 1; 1.5
---@field hold_time? number|false seconds that the level then stays; 2
---@field drain_time? number|false seconds from level 1 to 0; 5
---@field forget_time? number|false seconds that a memory lasts; 20
---@field states? table<string, number>|false the level at which each begins; { suspicious = 0.3, alerted = 1 }
---@field extends? perception.Awareness|false

---Read-only.
---@class perception.Awareness
---@field fill_time number
---@field hold_time number
---@field drain_time number
---@field forget_time number
---@field states table<string, number>
---@field extends? perception.Awareness
