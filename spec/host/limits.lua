-- Runs each case of spec/host/limits in a process of its own, under caps that only a hang or a blow-up would reach.
-- Usage: limits.lua [--quick | TITLE]. Given a title it runs that case here, with no caps.
local CPU_SECONDS, MEGABYTES = 20, 1024

local cases = {}
for _, file in ipairs { "refusals", "files", "crowds", "extremes", "sounds", "recordings" } do
  require("spec.host.limits." .. file)(function(title, run, needs)
    cases[#cases + 1] = { title = title, run = run, needs = needs or {} }
    cases[title] = cases[#cases]
  end)
end

local function passes_under_caps(case)
  local seconds, megabytes = case.needs.seconds or CPU_SECONDS, case.needs.megabytes or MEGABYTES
  local command = 'ulimit -t %d && ulimit -v %d && timeout %d %s %s "%s"'
  local status = os.execute(command:format(seconds, megabytes * 1024, 20 * seconds, arg[-1], arg[0], case.title))
  return status == true or status == 0
end

local option = arg[1]
if option and option ~= "--quick" then
  assert(cases[option], "no case has that title").run()
  print(("%5.1f s  %s"):format(os.clock(), option))
  return
end

local failures = 0
for _, case in ipairs(cases) do
  if not (option and case.needs.seconds) and not passes_under_caps(case) then
    io.stderr:write(("FAILED   %s\n"):format(case.title))
    failures = failures + 1
  end
end
os.exit(failures == 0 and 0 or 1)
