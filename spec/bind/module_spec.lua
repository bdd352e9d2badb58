describe("the module", function()
  it("sets no globals", function()
    local loaded, before, added = package.loaded, {}, {}
    local module, core = loaded["perception"], loaded["perception.core"]
    finally(function()
      loaded["perception"], loaded["perception.core"] = module, core
    end)
    for name in pairs(_G) do
      before[name] = true
    end
    loaded["perception"], loaded["perception.core"] = nil, nil
    require("perception").world():update(0)
    for name in pairs(_G) do
      added[#added + 1] = not before[name] and name or nil
    end
    assert.same({}, added)
    assert.is_nil(rawget(_G, "perception"))
  end)
end)
