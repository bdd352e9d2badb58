---@meta _

---A fixed number of slots for agents, to move and read many in one call. `#group` is its size.
---@class perception.Group
---@operator len: integer
local Group = {}

---Fills or empties a slot, and copies the agent's pose into the buffer. An agent may have only one slot in a group.
---@param slot integer
---@param agent? perception.Agent|false
function Group:set(slot, agent) end

---@param slot integer
---@return perception.Agent? agent nil if the slot is empty, or its agent has been removed
function Group:get(slot) end

---Moves the agents. Empty slots and removed agents are skipped.
---@param poses? number[] flat: x, y, z and heading for each slot; without it, they come from the buffer
function Group:set_poses(poses) end

---The buffer, for LuaJIT's FFI or a C host to write. It stays in place for as long as the world's Lua value lives.
---@return lightuserdata buffer four doubles for each slot
function Group:pointer() end

---For each slot, its agent's nearest target, or false.
---@param list? table to refill
---@return (perception.Agent|false)[]
function Group:nearest_targets(list) end

return Group
