local pages = require "spec.docs.pages"
local support = require "spec.files.support"

local PAGES = {}
for _, page in ipairs(pages.all()) do
  PAGES[page.path] = page
end

-- Whether a heading has this anchor, as GitHub makes them.
local function has_anchor(page, anchor)
  for _, heading in ipairs(page.headings) do
    if heading:lower():gsub("[^%w _\128-\255-]", ""):gsub(" ", "-") == anchor then
      return true
    end
  end
  return false
end

local function resolves(page, link)
  local file, anchor = link:match "^([^#]*)#?(.*)"
  local path = file == "" and page.path or (page.path:match "^(.-)[^/]*$" .. file):gsub("[^/]+/%.%./", "")
  if anchor ~= "" then
    return PAGES[path] ~= nil and has_anchor(PAGES[path], anchor)
  end
  return support.output_of(("ls -d '%s' 2>/dev/null"):format(path)) ~= ""
end

describe("the manual's links", function()
  for path, page in pairs(PAGES) do
    it("resolve in " .. path, function()
      local broken = {}
      for link in page.prose:gmatch "%]%(([^)]*)%)" do
        broken[#broken + 1] = not (link:find "^https?://" or resolves(page, link)) and link or nil
      end
      assert.same({}, broken)
    end)

    if path:find "^docs/api/" then
      it("list " .. path .. " in the reference's table", function()
        assert.matches("](" .. path:match "api/.*" .. ") |", PAGES["docs/api.md"].prose, 1, true)
      end)
    elseif path ~= "README.md" then
      it("list " .. path .. " in the README's table", function()
        assert.matches("](" .. path .. ") |", PAGES["README.md"].prose, 1, true)
      end)
    end
  end

  it("are broken by a wrong file or heading", function()
    assert.is_true(resolves(PAGES["docs/love.md"], "api/views.md#scans"))
    assert.is_false(resolves(PAGES["docs/love.md"], "api/views.md#scan"))
    assert.is_false(resolves(PAGES["docs/love.md"], "README.md"))
  end)
end)
