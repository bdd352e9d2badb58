-- The calls that the other files of this folder define. Each entry of `makers` makes one: { name, run, arguments },
-- and perhaps
--   mend(play, arguments, result), which brings the world and the model back into step after it has succeeded;
--   is_query, if it changes nothing;  can_yield, if it is written in Lua;
--   first_spoilable, the first argument that Lua itself would not refuse as junk.
local list = { makers = {}, QUERY = { is_query = true }, UNMODELLED = {} }

list.ADDS = {
  mend = function(_, _, handle)
    handle:remove()
  end,
}

list.REMOVES = {
  mend = function(play)
    play:drop_removed()
  end,
}

local function pack(...)
  return { n = select("#", ...), ... }
end

function list.define(name, traits, make_arguments)
  list.makers[#list.makers + 1] = function(play)
    local arguments = pack(make_arguments(play, play.random, play.scene))
    local call = { name = name, arguments = arguments, run = traits.run or arguments[1][name] }
    return setmetatable(call, { __index = traits })
  end
end

function list.define_all(names, traits, make_arguments)
  for name in names:gmatch("%S+") do
    list.define(name, traits, make_arguments)
  end
end

return list
