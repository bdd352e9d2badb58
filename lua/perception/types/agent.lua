---@meta _

---@alias perception.Event "enter"|"leave"|"reveal"|"hide"|"hear"|"state"
---@alias perception.SightHandler fun(observer: perception.Agent, target: perception.Agent)
---@alias perception.TeamHandler fun(target: perception.Agent, team: perception.Team?)
---@alias perception.HearHandler fun(listener: perception.Agent, noise: perception.Noise)
---@alias perception.StateHandler fun(observer: perception.Agent, target: perception.Agent?, new: string, old: string)

---@class perception.AgentFields
---@field position? perception.Point
---@field heading? number 0
---@field forward? perception.Point in place of `heading`; may tilt
---@field pitch? number degrees above level that it looks whenever `heading` is set, -90 to 90; 0
---@field eye_height? number above `position`; 0
---@field sight_points? perception.Point[] where it can be seen: offsets from `position` that turn with it; its eye
---@field radius? number adds a sight point this far to each side of its eye; 0
---@field layer? string "default"
---@field team? perception.Team
---@field body? perception.Obstacle follows it, and neither blinds nor hides it
---@field ignore? perception.Obstacle|perception.Obstacle[] does not block its own looking, views, fog or lights
---@field visibility? number multiplies every sighting of it; 1
---@field vision? perception.Vision|perception.VisionFields
---@field hearing? perception.Hearing|perception.HearingFields
---@field awareness? perception.Awareness|perception.AwarenessFields
---@field enabled? boolean true
---@field name? string
---@field data? any yours; an empty table

---@class perception.Memory
---@field target? perception.Agent nil for a noise with no source
---@field level number 0 to 1
---@field state string "unaware", or one of the profile's `states`
---@field position perception.Vec as last perceived
---@field velocity perception.Vec
---@field age number seconds since it was last perceived
---@field sense "sight"|"hearing"|"alert"

---@class perception.AlertOptions
---@field level? number 1
---@field position? perception.Point the target's

---`tostring` makes a sentence of it.
---@class perception.Explanation
---@field visible boolean
---@field reason "visible"|"filtered"|"invisible"|"out_of_range"|"outside_fov"|"blocked"|"rule"|"too_dark"|"too_faint"
---@field distance number
---@field angle number
---@field zone? string
---@field strength number
---@field light number on the target, from 0 to 1
---@field obstacle? perception.Obstacle what is in the way

---`tostring` makes a sentence of it.
---@class perception.NoiseExplanation
---@field heard boolean
---@field reason "heard"|"filtered"|"out_of_range"|"muffled"|"rule"
---@field strength number
---@field path_length number
---@field path perception.Vec[] from the noise to the ear; the straight line if the noise does not reach it
---@field obstacle? perception.Obstacle for "muffled": the first on the straight line

---Anything that perceives or can be perceived.
---@class perception.Agent
---@field position perception.Point reads as a `vec`
---@field heading number setting it, or `pitch`, points `forward` along the two
---@field pitch number degrees above level, -90 to 90
---@field forward perception.Point reads as a `vec`
---@field eye_height number
---@field eye perception.Vec read-only
---@field sight_points? perception.Point[]
---@field radius number
---@field layer string
---@field team? perception.Team
---@field body? perception.Obstacle
---@field ignore? perception.Obstacle|perception.Obstacle[] reads without removed obstacles
---@field visibility number 0 is invisible
---@field vision? perception.Vision|perception.VisionFields reads as a profile
---@field hearing? perception.Hearing|perception.HearingFields reads as a profile
---@field awareness? perception.Awareness|perception.AwarenessFields reads as a profile
---@field enabled boolean a disabled agent stops seeing and being seen at the next update
---@field name? string
---@field data any yours
---@field removed boolean read-only
local Agent = {}

---Takes it out of its world. It can still be read, but not changed.
function Agent:remove() end

---Its position and heading, without making a `vec`.
---@return number x
---@return number y
---@return number z
---@return number heading
function Agent:pose() end

---@param point perception.Point
---@return perception.Side
function Agent:side(point) end

---@param point perception.Point
---@return number degrees over -180 and up to 180; right is positive
function Agent:bearing(point) end

---@param point perception.Point
---@param max_degrees? number no limit
---@return boolean faces whether it now faces the point
function Agent:turn_toward(point, max_degrees) end

---As of the last look.
---@param target perception.Agent
---@return boolean
function Agent:sees(target) end

---As of the last look.
---@param list? table to refill
---@return perception.Agent[]
function Agent:visible_targets(list) end

---The nearest of its visible targets, eye to eye as they stand now.
---@return perception.Agent? target
---@return number? distance
function Agent:nearest_target() end

---As of their last looks.
---@param list? table to refill
---@return perception.Agent[]
function Agent:seen_by(list) end

---Looks now, by zones and obstacles alone: no rule, `targets` or `visibility`.
---@param point perception.Point
---@return boolean
function Agent:can_see(point) end

---Looks now, changes nothing, and says why the target is seen or not.
---@param target perception.Agent
---@return perception.Explanation
function Agent:explain(target) end

---Listens now, changes nothing, and says why such a noise would be heard or not.
---@param fields perception.NoiseFields
---@return perception.NoiseExplanation
function Agent:explain_noise(fields) end

---The region that its zones cover, on the level plane through its eye.
---@param options? perception.AgentViewOptions
---@return perception.View
function Agent:view(options) end

---@param options? perception.AgentScanOptions
---@return number[] distances along its main cone's rays, left to right; -1 where nothing is hit
function Agent:scan(options) end

---@param target perception.Agent
---@return perception.Memory?
function Agent:memory(target) end

---@param list? table to refill, along with the tables in it
---@return perception.Memory[] memories highest level first
function Agent:memories(list) end

---Raises a memory to at least a level.
---@param target perception.Agent? may be nil if there is a `position`
---@param options? perception.AlertOptions
function Agent:alert(target, options) end

---Ends one memory, or all.
---@param target? perception.Agent
function Agent:forget(target) end

---Subscribes to the events that have this agent as their first argument. Returns a function that unsubscribes.
---@param event perception.Event
---@param handler function
---@return fun()
---@overload fun(self, event: "enter"|"leave", handler: perception.SightHandler): fun()
---@overload fun(self, event: "reveal"|"hide", handler: perception.TeamHandler): fun()
---@overload fun(self, event: "hear", handler: perception.HearHandler): fun()
---@overload fun(self, event: "state", handler: perception.StateHandler): fun()
function Agent:on(event, handler) end

return Agent
