local Digest = require "spec.host.simulation.digest"
local pinned = require "spec.host.simulation.pinned"
local simulation = require "spec.host.simulation.run"

-- Kinds of record that chance decides, so that a change to the script could lose them unnoticed.
local OUTCOMES = [[
leave, enter, hide, reveal, hear, state, agent's handler, changing handler, rule, game's raycast, reload, cell,
turn_toward, clear, blocked, hit, miss, exact view, rays view, agent's view, in view, out of view, mesh, ground, void,
explain visible, explain filtered, explain invisible, explain out_of_range, explain outside_fov, explain blocked,
explain rule, explain too_faint, memory of sight, memory of hearing, memory of alert,
exact accepted, exact no_ground, exact collision, exact slope, exact step,
probes accepted, probes no_ground, probes collision, probes slope, probes step, nearest target, height, no height,
explain too_dark, light at, light's view,
checksum, handler's error, danger, no danger, view at a height,
hearing's rule, explain_noise heard, explain_noise muffled, explain_noise out_of_range,
]]

describe("the scripted simulation", function()
  it("has the pinned hash, and meets every outcome", function()
    local hash, counts = simulation.run {}
    for outcome in OUTCOMES:gmatch "%s*(.-)," do
      assert((counts[outcome] or 0) >= 10, "too few records of the kind: " .. outcome)
    end
    assert.equal(pinned, hash)
  end)

  it("hashes each number by the bits of its double", function()
    local lines = {}
    local digest = Digest.new(function(line)
      lines[#lines + 1] = line:match " (%x+)"
    end)
    local cases = {
      { 0, "0000000000000000" },
      { -1 / math.huge, "8000000000000000" },
      { 1, "3ff0000000000000" },
      { 1.0000000000000002, "3ff0000000000001" },
      { -0.1, "bfb999999999999a" },
      { 2.2250738585072014e-308, "0010000000000000" },
      { 2.225073858507201e-308, "000fffffffffffff" },
      { 5e-324, "0000000000000001" },
      { -math.huge, "fff0000000000000" },
    }
    local seen = {}
    for index, case in ipairs(cases) do
      digest:record("number", case[1])
      assert.equal(case[2], lines[index])
      local alone = Digest.new()
      alone:record("number", case[1])
      assert.is_nil(seen[alone:hash()])
      seen[alone:hash()] = true
    end
  end)
end)
