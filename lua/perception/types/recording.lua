---@meta _

---@class perception.RecordFields
---@field seconds? number how much to keep (30)
---@field watch? perception.Agent|perception.Agent[] the targets to explain; by default, all in range

---The last seconds of a world's updates. It ends when it is collected.
---@class perception.Recording
local Recording = {}

---Adds a line to the timeline.
---@param text string
function Recording:log(text) end

---The replay page: one file that needs no network.
---@return string
function Recording:html() end

---Records nothing more. `html` still gives what was kept.
function Recording:stop() end

return Recording
