-- A new field in one of the core's structs fails here until someone has decided what a snapshot and the checksum do
-- with it. docs/architecture.md says where each kind goes.
local support = require "spec.files.support"

-- For each struct, the fields that are state and in the checksum, those that are state but not in it, and the rest:
-- indexes and caches, which a restore rebuilds or leaves alone.
-- stylua: ignore
local STRUCTS = {
  World = { "world/world.h",
    summed = "team_ranks scene agents lights clock contacts team_sightings memories noises",
    unsummed = "teams_joined first_new_row pending_release groups noises_heard events arrivals",
    rest = [[allocator library teams proximity fog_caches groups_made team_counts wants_events snapshots history
      old_values obstacle_sum light_sum recorder]] },
  AgentTable = { "agent/agent_table.h",
    summed = "rows ignored side_view",
    unsummed = "retired holes body_count agents_made",
    rest = "ids poses version largest_radius has_visibility" },
  Agent = { "agent/agent.h",
    summed = [[vision forward team base eye heading pitch eye_height radius sight_points body layer enabled removed
      visibility hearing awareness period_start number last_look]],
    unsummed = "extent is_released in_side_view is_y_down has_pitch ignores_one index first_memory ref_count",
    rest = "is_marked" },
  Obstacle = { "scene/obstacle.h",
    summed = "serial heading opacity opacity_depth owner layer enabled removed blocking_side",
    rest = "id index_kind node cells indexed_at" },
  Shape = { "shape/shape.h", summed = "type position height", rest = "bounds" },
  LightPool = { "light/light_pool.h",
    summed = "ambient slots", unsummed = "count lights_made", rest = "ids is_indexed tree followers moves" },
  Light = { "light/light_pool.h",
    summed = "def number removed",
    rest = "is_marked range_squared cone vertical layers_hash area_index body is_agent_inactive" },
  LightDef = { "light/light_def.h",
    summed = "position heading forward range fov vertical_fov brightness far_gain blocked_by follows enabled" },
  Clock = { "sight/schedule.h", summed = "now updates last_unbudgeted phases_given" },
  Contacts = { "sight/contacts.h",
    summed = "list", rest = "starts agents_version has_watchers watcher_starts watchers" },
  Contact = { "sight/contacts.h", summed = "observer target team strength", unsummed = "memory" },
  TeamSighting = { "sight/team_sightings.h", summed = "team target" },
  Memories = { "awareness/memory.h",
    summed = "records details",
    unsummed = "free_record count were_forgotten sourceless_made changes",
    rest = "agents unaware by_pair" },
  Memory = { "awareness/memory.h", summed = "level age in_use state_name", unsummed = "awareness is_seen state" },
  MemoryDetail = { "awareness/memory.h",
    summed = "position velocity looked_at sense observer order", unsummed = "target previous next" },
  Noise = { "hearing/profile.h", summed = "position range level source gone_source", unsummed = "data" },
}

local function declared_fields(name, header)
  local body = support.contents("src/" .. header):match("typedef struct " .. name .. " (%b{})")
  local fields = {}
  for field in body:gsub("/%*.-%*/", ""):gsub("%b[]", ""):gsub(" : %d+", ""):gmatch "([%w_]+)[,;]" do
    fields[#fields + 1] = field
  end
  table.sort(fields)
  return fields
end

describe("the state of a world", function()
  for name, struct in pairs(STRUCTS) do
    it("has a decision on each field of " .. name, function()
      local decided = {}
      for field in table.concat({ struct.summed, struct.unsummed or "", struct.rest or "" }, " "):gmatch "%S+" do
        decided[#decided + 1] = field
      end
      table.sort(decided)
      assert.same(decided, declared_fields(name, struct[1]))
    end)
  end
end)
