local command = require "spec.cli.command"
local progress = require "perception.internal.cli.progress"

describe("the command line", function()
  it("prints its help, and the rock's version", function()
    local help = command.run "run --help"
    assert.equal(0, help.code)
    command.contains(help.out, "Usage: perception check FILE...")
    local listing = io.popen "ls rockspec"
    local version = listing:read("*a"):match "perception%-([%d.]+)"
    listing:close()
    assert.equal("perception " .. version .. "\n", command.run("--version").out)
  end)

  for line, complaint in pairs {
    [""] = "expected a command",
    ["play a.lua"] = "unknown command 'play'",
    ["check"] = "check needs a file",
    ["check a.lua --svg b"] = "check has no option '--svg'",
    ["run a.lua b.lua"] = "run takes one scene",
    ["run a.lua --svg"] = "--svg needs a value",
    ["run a.lua --html a.lua"] = "would overwrite the scene",
    ["run a.lua --svg=b --at soon"] = "not 'soon'",
    ["run a.lua --at 1"] = "--svg, which is missing",
  } do
    it("refuses `" .. line .. "` with code 2", function()
      local result = command.run(line)
      assert.same({ 2, "" }, { result.code, result.out })
      command.contains(result.err, complaint)
    end)
  end

  for line, complaint in pairs {
    ["run gone.lua"] = "gone.lua: No such file",
    ["run s.lua --html gone/a.html"] = "cannot write gone/a.html",
    ["run s.lua --svg a.svg --at 5"] = "--at 5 is after the end",
  } do
    it("fails `" .. line .. "` with code 1", function()
      local result = command.run(line, { ["s.lua"] = command.scene "" })
      assert.equal(1, result.code)
      command.contains(result.err, complaint)
    end)
  end

  it("shows progress every two seconds, and not before", function()
    local now, lines = 0, {}
    local report = progress.reporter(100, function()
      return now
    end, function(line)
      lines[#lines + 1] = line
    end)
    for second = 1, 5 do
      now = second
      report(second * 20)
    end
    assert.same({ "played 40 of 100 s (40%)", "played 80 of 100 s (80%)" }, lines)
  end)
end)
