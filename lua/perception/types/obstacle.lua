---@meta _

---@alias perception.ObstacleKind "wall"|"polygon"|"box"|"circle"|"sphere"|"tiles"|"terrain"|"mesh"
---@alias perception.TileValue string|number|boolean

---@class perception.ObstacleFields
---@field position? perception.Point the shape is given relative to this, and turns about it
---@field heading? number 0
---@field layer? string "default"
---@field enabled? boolean true
---@field opacity? number 1; under 1 it stops nothing, and weakens sightings through it
---@field name? string
---@field data? any yours; an empty table

---@class perception.SolidFields: perception.ObstacleFields
---@field opacity_depth? number with it, `opacity` is the share lost over this length inside, not at each crossing

---@class perception.WallFields: perception.ObstacleFields
---@field points number[]|perception.Point[] flat ground coordinates, or points
---@field closed? boolean whether the last point joins the first
---@field blocks_from? "left"|"right" it blocks only sight and light that start on this side, walking along its points
---@field height? number without one, it has no top and no bottom

---@class perception.PolygonFields: perception.SolidFields
---@field points number[]|perception.Point[] flat ground coordinates, or points
---@field height? number without one, it has no top and no bottom

---@class perception.BoxFields: perception.SolidFields
---@field size perception.Point its up part is the height, 0 for no top and no bottom

---@class perception.CircleFields: perception.SolidFields
---@field radius number
---@field height? number without one, it has no top and no bottom

---@class perception.SphereFields: perception.SolidFields
---@field radius number

---@class perception.TilesFields: perception.SolidFields
---@field cells (string|perception.TileValue[])[] rows
---@field cell_size? number 1
---@field solid? perception.TileValue|perception.TileValue[] in place of "#", numbers other than 0, and true
---@field height? number without one, they have no top and no bottom

---@class perception.TerrainFields: perception.SolidFields
---@field heights number[][]|fun(column: integer, row: integer): number rows of samples, or a function
---@field cell_size? number 1
---@field columns? integer needed with a function
---@field rows? integer needed with a function

---@class perception.MeshFields: perception.ObstacleFields
---@field vertices number[] flat x, y and z
---@field triangles integer[] flat indices from 1, three per triangle

---A field of another kind of obstacle reads as nil.
---@class perception.Obstacle
---@field position perception.Point reads as a `vec`
---@field heading number
---@field layer string
---@field enabled boolean a disabled obstacle is in no query
---@field opacity number
---@field opacity_depth? number a solid's
---@field blocks_from? "left"|"right" a wall's
---@field name? string
---@field data any yours
---@field size perception.Point a box's; reads as a `vec`
---@field radius number a circle's or a sphere's
---@field height? number
---@field kind perception.ObstacleKind read-only
---@field removed boolean read-only
---@field points number[] a wall's or a polygon's, flat; read-only
---@field closed boolean a wall's; read-only
---@field cells boolean[][] of tiles; read-only
---@field solid? perception.TileValue|perception.TileValue[] of tiles; read-only
---@field cell_size number of tiles or terrain; read-only
---@field columns integer of tiles or terrain; read-only
---@field rows integer of tiles or terrain; read-only
---@field heights number[][] of terrain; read-only
---@field vertices number[] a mesh's; read-only
---@field triangles integer[] a mesh's; read-only
local Obstacle = {}

---Whether a point is in or on a solid.
---@param point perception.Point
---@return boolean
function Obstacle:contains(point) end

---Takes it out of its world. It can still be read, but not changed.
function Obstacle:remove() end

---@param column integer
---@param row integer
---@return any value whether a tile is solid, or a terrain sample's height
function Obstacle:get(column, row) end

---Changes a tile, or a terrain sample's height.
---@param column integer
---@param row integer
---@param value perception.TileValue
function Obstacle:set(column, row, value) end

---@param point perception.Point
---@return integer? column nil outside the tiles or the terrain
---@return integer? row
function Obstacle:cell_at(point) end

return Obstacle
