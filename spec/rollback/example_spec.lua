describe("examples/rollback.lua", function()
  it("ends with both machines in the same state, after rollbacks on each", function()
    local lines, real_print = {}, _G.print
    rawset(_G, "print", function(line)
      lines[#lines + 1] = { line:match "^machine %d: (%d+) rollbacks, (%d+) alarms, checksum (%x+)$" }
    end)
    local ok, message = pcall(dofile, "examples/rollback.lua")
    rawset(_G, "print", real_print)
    assert(ok, message)
    local first, second = lines[1], lines[2]
    assert.is_true(tonumber(first[1]) > 3 and tonumber(second[1]) > 3 and tonumber(first[2]) > 0)
    assert.same({ first[2], first[3] }, { second[2], second[3] })
  end)
end)
