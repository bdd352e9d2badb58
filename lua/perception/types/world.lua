---@meta _

---A game's own ray: it returns a distance and perhaps a normal, or nothing. `direction` has length 1.
---@alias perception.Raycast fun(origin: perception.Vec, direction: perception.Vec, range: number,
---  observer: perception.Agent?, target: perception.Agent?): number?, perception.Point?

---@class perception.WorldFields
---@field axes? perception.Axes "screen"
---@field raycast? perception.Raycast asked as well as the world's own obstacles
---@field ambient? number the light everywhere, from 0 to 1; 1
---@field side_view? boolean agents stand up the screen, as in a platformer; false

---@class perception.Filter
---@field blocked_by? perception.Layers all
---@field ignore? perception.Obstacle|perception.Obstacle[]

---@class perception.Hit
---@field point perception.Vec
---@field normal perception.Vec faces the ray
---@field distance number 0 from inside a solid
---@field obstacle? perception.Obstacle nil for a hit of the game's own raycast

---@class perception.NoiseFields
---@field position? perception.Point required with no `source`; the source's
---@field range number
---@field source? perception.Agent does not hear it
---@field level? number added to each listener's awareness; 0.5
---@field data? any yours

---@class perception.Noise: perception.NoiseFields
---@field position perception.Vec
---@field level number
---@field distance number from the listener, in a straight line
---@field path_length number
---@field strength number awareness rises by `level` times this
---@field heard_from perception.Vec the path's last corner, or `position` if it came straight

---@class perception.Ground
---@field point perception.Vec
---@field normal perception.Vec
---@field slope number
---@field obstacle? perception.Obstacle

---@class perception.PlaceFields: perception.Filter
---@field position perception.Point
---@field heading? number 0
---@field size? perception.Point the footprint and the height; or give `radius`
---@field radius? number
---@field max_slope? number no limit
---@field max_step? number highest ground less lowest; no limit
---@field max_rise? number solids and meshes are ground only up to this far above `position`; no limit
---@field margin? number judges this much more ground all around; 0
---@field ground? perception.Layers what it stands on; "ground"
---@field agents? perception.Layers agents that are in the way; none
---@field method? "exact"|"probes" "probes" if the world has its own `raycast`, or else "exact"
---@field reach? number how far above and below `position` "probes" asks a game's own raycast; 100

---@class perception.PlacementMapFields: perception.PlaceFields
---@field position? perception.Point the grid's first corner; the origin
---@field columns integer
---@field rows integer
---@field cell_size? number 1

---@class perception.Probe
---@field hit boolean
---@field point perception.Vec
---@field normal? perception.Vec
---@field slope? number
---@field obstacle? perception.Obstacle

---@class perception.PlaceReport
---@field slope number the steepest
---@field step number highest less lowest
---@field height number the mean
---@field lowest number the height of the lowest ground
---@field highest number
---@field reason? "no_ground"|"collision"|"slope"|"step" on refusal
---@field point? perception.Vec on refusal
---@field obstacle? perception.Obstacle
---@field agent? perception.Agent
---@field probes? perception.Probe[] eight, with "probes"

---@class perception.World
---@field ambient number the light everywhere, from 0 to 1
local World = {}

---A thin polyline.
---@param fields perception.WallFields
---@return perception.Obstacle
function World:add_wall(fields) end

---A solid of any outline.
---@param fields perception.PolygonFields
---@return perception.Obstacle
function World:add_polygon(fields) end

---A solid standing centred on `position`.
---@param fields perception.BoxFields
---@return perception.Obstacle
function World:add_box(fields) end

---A solid upright cylinder.
---@param fields perception.CircleFields
---@return perception.Obstacle
function World:add_circle(fields) end

---A solid centred on `position`.
---@param fields perception.SphereFields
---@return perception.Obstacle
function World:add_sphere(fields) end

---A grid of solid and free squares, with its first corner at `position`.
---@param fields perception.TilesFields
---@return perception.Obstacle
function World:add_tiles(fields) end

---A height field, solid below. Its layer defaults to "ground".
---@param fields perception.TerrainFields
---@return perception.Obstacle
function World:add_terrain(fields) end

---A two-sided surface.
---@param fields perception.MeshFields
---@return perception.Obstacle
function World:add_mesh(fields) end

---@param fields? perception.AgentFields
---@return perception.Agent
function World:add_agent(fields) end

---@param list? table to refill
---@return perception.Obstacle[] obstacles oldest first
function World:obstacles(list) end

---@param list? table to refill
---@return perception.Agent[] agents oldest first
function World:agents(list) end

---@param point perception.Point
---@param radius number
---@param layers? perception.Layers all
---@param list? table to refill
---@return perception.Agent[] agents those enabled, nearest first
function World:agents_within(point, radius, layers, list) end

---@param a perception.Point
---@param b perception.Point
---@param filter? perception.Filter
---@return boolean clear
---@return perception.Obstacle? blocker
function World:line_of_sight(a, b, filter) end

---@param origin perception.Point
---@param direction perception.Point
---@param range? number no limit
---@param filter? perception.Filter
---@return perception.Hit? nearest
function World:raycast(origin, direction, range, filter) end

---Observers that are due look, then events are sent.
---@param dt number
---@param budget? integer the most that may look
function World:update(dt, budget) end

---Moves many agents at once.
---@param agents perception.Agent[]
---@param poses number[] flat: x, y, z and heading for each
function World:set_poses(agents, poses) end

---A fixed number of slots for agents, to move and read many in one call.
---@param agents (perception.Agent|false)[]|integer what fills the slots, or how many empty ones there are
---@return perception.Group
function World:group(agents) end

---A lamp or a flashlight. It has an effect only while `ambient` is below 1.
---@param fields perception.LightFields
---@return perception.Light
function World:add_light(fields) end

---@param list? table to refill
---@return perception.Light[] lights oldest first
function World:lights(list) end

---The light at a point, or the mean over an agent's sight points.
---@param point perception.Point
---@return number level from 0 to 1
function World:light_at(point) end

---Frees the world's memory now. Any later use of it, or of what it held, is an error. Closing twice does nothing.
function World:close() end

---Whether the target is in the team or seen by it.
---@param team perception.Team|perception.Team[]|nil any one of a list is enough; nil asks the observers with no team
---@param target perception.Agent
---@return boolean
function World:team_sees(team, target) end

---Makes a noise, which is heard in the next update.
---@param fields perception.NoiseFields
function World:noise(fields) end

---@return string[] sentences about likely mistakes
function World:check() end

---How strongly the target would be seen if its `position` were the point. It looks now, and changes nothing.
---@param target perception.Agent
---@param point perception.Point
---@return number strength the greatest of any observer, or 0
---@return perception.Agent? observer
function World:danger(target, point) end

---The region seen on the level plane through an eye.
---@param options perception.WorldViewOptions
---@return perception.View
function World:view(options) end

---@param options perception.WorldScanOptions
---@return number[] distances left to right; -1 where nothing is hit
function World:scan(options) end

---@param fields perception.FogFields
---@return perception.Fog
function World:fog(fields) end

---The highest surface over or under a point.
---@param point perception.Point
---@param layers? perception.Layers "ground"
---@param max_rise? number solids and meshes are ground only up to this far above the point
---@return perception.Ground?
function World:ground_at(point, layers, max_rise) end

---The height of the highest ground at these ground coordinates. It makes no garbage.
---@param x number
---@param y number the second ground coordinate, which is z where y is up
---@param layers? perception.Layers "ground"
---@param max_height? number ground above this does not count
---@return number?
function World:height_at(x, y, layers, max_height) end

---Whether a building may stand somewhere.
---@param fields perception.PlaceFields
---@return boolean
---@return perception.PlaceReport
function World:can_place(fields) end

---What `can_place` says at the centre of each cell of a grid.
---@param fields perception.PlacementMapFields
---@return string bytes row by row: 0 if it may stand, 1 "no_ground", 2 "collision", 3 "slope", 4 "step"
function World:placement_map(fields) end

---The whole state of a world at one moment.
---@class perception.Snapshot

---Keeps the whole state of the world in memory.
---@param into? perception.Snapshot of this world, to overwrite and return; that makes no garbage
---@return perception.Snapshot
function World:snapshot(into) end

---Puts the world back as it was at a snapshot. It sends no events.
---@param snapshot perception.Snapshot
function World:restore(snapshot) end

---16 hex digits for the world's state, equal on every machine that made the same changes.
---@return string
function World:checksum() end

---What these agents know, and the world's clock, as printable ASCII. `false` stands for an agent that is gone.
---@param agents? (perception.Agent|false)[] all, oldest first
---@return string
function World:save_knowledge(agents) end

---Gives saved knowledge to the agents at the same places in the list, in place of their own. It sends no events.
---@param saved string
---@param agents? (perception.Agent|false)[] all, oldest first
---@return true? loaded
---@return string? message why not; nothing has then changed
function World:load_knowledge(saved, agents) end

---From now on, keeps the last seconds of every update, for a replay page. It changes no result.
---@param fields? perception.RecordFields
---@return perception.Recording
function World:record(fields) end

---Returns a function that unsubscribes.
---@param event perception.Event
---@param handler function
---@return fun()
---@overload fun(self, event: "enter"|"leave", handler: perception.SightHandler): fun()
---@overload fun(self, event: "reveal"|"hide", handler: perception.TeamHandler): fun()
---@overload fun(self, event: "hear", handler: perception.HearHandler): fun()
---@overload fun(self, event: "state", handler: perception.StateHandler): fun()
function World:on(event, handler) end

return World
