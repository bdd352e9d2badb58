-- Good calls of the whole API, as a list of functions that each make one. calls/list.lua describes them.
for topic in ("module objects groups whole_world recordings lights queries views time"):gmatch("%S+") do
  require("spec.hardening.any_order.calls." .. topic)
end

return require("spec.hardening.any_order.calls.list").makers
