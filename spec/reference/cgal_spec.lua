local reference_data = require "spec.support.reference_data"

describe("CGAL's visibility cases", function()
  reference_data.it("have their known areas, whichever way the eye faces", "cgal-visibility.lua", function(cases)
    local wrong = {}
    assert.is_true(#cases > 0)
    for _, case in ipairs(cases) do
      local world = reference_data.world_of(case)
      for _, heading in ipairs { 0, 45, 90, 180, 270, 12.3 } do
        local view = world:view { origin = case.eye, heading = heading, range = 1000 }
        wrong[#wrong + 1] = reference_data.area_mismatch(case.name .. " at " .. heading, case.area, view)
      end
    end
    assert.same({}, wrong)
  end)
end)
