-- Runs the manual's examples, but for those that need LÖVE, which spec/love/manual_checks.lua runs.
-- What the text of docs/NAME.md claims of them is checked by claims/NAME.lua.
local command = require "spec.cli.command"
local expect = require "spec.support.expect"
local pages = require "spec.docs.pages"
local reader = require "spec.docs.reader"
local support = require "spec.files.support"

local function notes_on(page)
  local path = "spec/docs/claims/" .. page.path:match "([^/]+)%.md$" .. ".lua"
  return support.contents(path) and dofile(path) or {}
end

local function check_example(page, example, notes)
  support.in_folder(function(folder)
    reader.check(page, example, folder, notes)
  end)
end

local function check_command(page, line, output)
  local result = command.run(line, page.files)
  assert.same({ 0, "" }, { result.code, result.err })
  assert.equal(output or result.out, result.out)
end

for _, page in ipairs(pages.all()) do
  describe(page.path, function()
    local notes = notes_on(page)
    reader.check_claims_apply(page, notes.claims, false)

    for _, example in ipairs(page.examples) do
      if not example.needs_love then
        it("does what it says under: " .. example.heading, function()
          check_example(page, example, notes)
        end)
      end
    end

    for _, block in ipairs(page.blocks) do
      if block.file then
        it("shows a sound " .. block.file, function()
          check_command(page, "check " .. block.file)
        end)
      elseif block.language == "console" then
        it("shows what is printed by " .. block[1], function()
          check_command(page, assert(block.code:match "^%$ perception ([^\n]+)"), block.code:match "\n(.*)")
        end)
      end
    end
  end)
end

describe("the check of examples", function()
  local function refuses(words, text, notes)
    expect.error_with({ words }, function()
      local page = pages.parse("page.md", "# Title\n" .. text)
      reader.check_claims_apply(page, notes and notes.claims, false)
      check_example(page, page.examples[1], notes or {})
    end)
  end

  it("fails on an error, or on output that is wrong, missing or not shown", function()
    refuses("page.md:4:", "```lua\nlocal world\nworld:update(0)\n```")
    refuses("but prints\n2", "```lua\nprint(2) --> 3\n```")
    refuses("shows\n3", "```lua\nlocal _ = 3 --> 3\n```")
    refuses("but prints\n2", "```lua\nprint(2)\n```")
  end)

  it("fails on an unlabelled block, and on a claim that is false or has no example", function()
    local function is_three(variables)
      assert(variables.count == 3, "it is " .. variables.count)
    end
    refuses("unknown language", "```\nprint(2)\n```")
    refuses("it is 2", "```lua\nlocal count = 2\n```", { claims = { Title = is_three } })
    refuses("under 'Other'", "```lua\nlocal count = 3\n```", { claims = { Other = is_three } })
  end)
end)
