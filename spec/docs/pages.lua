-- Finds the manual's pages and takes them apart. LÖVE loads this too, so it does without busted.
local pages = {}

-- Any other fence is refused, lest a Lua example go unrun for want of its label.
local LANGUAGES = { lua = true, console = true, sh = true, c = true, text = true }

local function add_block(page, block)
  block.code = table.concat(block, "\n") .. "\n"
  page.blocks[#page.blocks + 1] = block
  if block.language ~= "lua" then
    return
  end
  block.file = block.code:match "^%-%- ([%w_]+%.lua)\n"
  block.needs_love = block.code:find "%f[%w]love%f[%W]" ~= nil
  if block.file then
    page.files[block.file] = block.code
  end
  local example = page.examples[#page.examples]
  if not example or example.heading ~= block.heading then
    example = { heading = block.heading }
    page.examples[#page.examples + 1] = example
  end
  example[#example + 1] = block
  example.needs_love = example.needs_love or block.needs_love
end

-- A page has `headings`, `prose`, fenced `blocks`, and `examples`: the Lua blocks under each heading.
-- A Lua block whose first line is a name, as in "-- rules.lua", is one of its `files`.
function pages.parse(path, text)
  local page = { path = path, text = text, headings = {}, blocks = {}, examples = {}, files = {} }
  local prose, number, block = {}, 0, nil
  for line in (text .. "\n"):gmatch "(.-)\r?\n" do
    number = number + 1
    local language = line:match "^%s*[`~][`~][`~]+(.*)"
    if block and language then
      add_block(page, block)
      block = nil
    elseif block then
      block[#block + 1] = line
    elseif language then
      assert(LANGUAGES[language], ("%s:%d: a fence of unknown language '%s'"):format(path, number, language))
      block = { language = language, line = number + 1, heading = page.headings[#page.headings] }
    else
      page.headings[#page.headings + 1] = line:match "^#+ (.*)"
      prose[#prose + 1] = line
    end
  end
  assert(not block, path .. ": a fence is never closed")
  page.prose = table.concat(prose, "\n")
  return page
end

function pages.all()
  local list, listing = {}, assert(io.popen "find README.md docs -name '*.md' | sort")
  for path in listing:lines() do
    local file = assert(io.open(path, "rb"))
    list[#list + 1] = pages.parse(path, file:read "*a")
    file:close()
  end
  listing:close()
  assert(#list > 1, "the manual was not found")
  return list
end

return pages
