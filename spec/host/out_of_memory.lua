-- Run by failing_host.c. Plays each scene twice: first to learn its transcript and what each call allocates, then
-- again, branching off a process for each allocation. There the allocation is refused. The call must raise "not enough
-- memory" and change nothing, or do without; made again, it must lead to the same transcript, with no leak.
--
-- In a large scene, or with --quick, Lua's allocations are refused only in the first call of each name that makes about
-- so many. --quick takes only three of those, leaves alone the building of a large scene, and ends each branch early.
local host, option = ...
assert(option == nil or option == "--quick", "the only option is --quick")
local is_quick = option ~= nil

local update_count = require("perception.core").private.update_count -- taken now, so that it is never routed

local route -- what becomes of a call into the module; nil lets it through
require "spec.host.out_of_memory.intercept"(function(name, call, ...)
  if route then
    return route(name, call, ...)
  end
  return call(...)
end)

local Digest = require "spec.host.simulation.digest"
local Stage = require "spec.host.simulation.stage"
local scenes = require "spec.host.out_of_memory.scenes"
local snapshot = require "spec.host.out_of_memory.snapshot"

local RAISED, DID_WITHOUT, NOT_ASKED = 10, 11, 12 -- how a branch exits
-- A snapshot would make the allocations of these beforehand.
local USED_BY_SNAPSHOT = {
  ["world:checksum"] = true,
  ["world:agents"] = true,
  ["world:obstacles"] = true,
  ["agent:visible_targets"] = true,
  ["agent:memories"] = true,
}

local scene, world, digest, calls, records, has_begun
local learnt, tried, outcomes -- from the first playing; kinds of call; how many branches ended each way
local branch -- in a branch: its outcome, and the record at which it ends
local is_learning
local depth = 0 -- of the game's functions that the module is running

local function unrouted(action, ...)
  local usual = route
  route = nil
  local result = action(...)
  route = usual
  return result
end

local function leave(...)
  depth = depth - 1
  return ...
end

-- The game's own functions get their memory: if they ran out, that would be an error of theirs.
local function spared(value)
  if type(value) == "function" then
    return function(...)
      depth = depth + 1
      return leave(host.spare(value, ...))
    end
  elseif type(value) == "table" then
    for _, field in ipairs { "rule", "raycast", "heights" } do
      if type(value[field]) == "function" then
        value[field] = spared(value[field])
      end
    end
  end
  return value
end

local function learn(number, by_lua, by_core, _, ok, ...)
  assert(ok, (...))
  if by_lua + by_core > 0 then
    learnt.calls[number] = { by_lua = by_lua, by_core = by_core }
  end
  return ...
end

-- Each is the first three arguments of `host.attempt`, and how many more records its branch plays. Lua asks again after
-- collecting, so its refusals persist.
local function refusals_for(name, asked)
  local refusals, kind = {}, name .. math.ceil(math.log(asked.by_lua + 1) / math.log(2))
  if is_quick and scene.large and not has_begun then
    return refusals
  end
  for number = 1, asked.by_core do
    refusals[#refusals + 1] = { 0, number, false, is_quick and 50 or math.huge }
    refusals[#refusals + 1] = not is_quick and { 0, number, true, math.huge } or nil
  end
  local stride = is_quick and math.ceil((asked.by_lua + 1) / 3) or 1
  for number = (is_quick or scene.large) and tried[kind] and 0 or asked.by_lua, 1, -stride do
    refusals[#refusals + 1] = { number, 0, true, (is_quick or tried[kind]) and 5 or math.huge }
  end
  tried[kind] = true
  return refusals
end

local function refuse(refusal, name, call, ...)
  local arguments, count, subject = { ... }, select("#", ...), ...
  local before = world and not USED_BY_SNAPSHOT[name] and unrouted(snapshot, world, subject)
  local updates, first, second = world and update_count(world), digest.first, digest.second
  branch = { last_record = records + refusal[4] }

  local function judge(_, _, has_refused, ok, ...)
    if ok then
      branch.outcome = has_refused and DID_WITHOUT or NOT_ASKED
      return ...
    end
    branch.outcome = RAISED
    assert(tostring((...)):find "not enough memory", (...))
    if name == "world:update" and update_count(world) > updates then
      branch.awaits_noise = true -- the one event that takes memory to send; the next update goes on from it
      return
    end
    assert(not before or unrouted(snapshot, world, subject) == before, "the failed call changed something")
    digest.first, digest.second = first, second -- forgets what rules were asked
    return call((rawget(table, "unpack") or rawget(_G, "unpack"))(arguments, 1, count))
  end
  return judge(host.attempt(refusal[1], refusal[2], refusal[3], call, ...))
end

local function make_call(name, call, ...)
  calls = calls + 1
  if is_learning then
    return learn(calls, host.attempt(0, 0, false, call, ...))
  end
  local asked = not branch and learnt.calls[calls]
  if asked then
    for _, refusal in ipairs(refusals_for(name, asked)) do
      local outcome = host.branch()
      if not outcome then
        return refuse(refusal, name, call, ...)
      elseif not outcomes[outcome] then
        local whose, number = refusal[1] > 0 and "Lua's" or "the core's", refusal[1] + refusal[2]
        io.stderr:write(("  after refusing %s allocation %d in %s, call %d\n"):format(whose, number, name, calls))
        outcome = "failed"
      end
      outcomes[outcome] = outcomes[outcome] + 1
    end
  end
  return call(...)
end

local function play_call(name, call, ...)
  if name == "world" then
    world = make_call(name, call, spared(...))
    host.watch()
    return world
  elseif name == "world:update" then
    make_call(name, call, ...)
    make_call(name, call, world, 0, 0) -- sends what is left, and lets nobody look
    assert(not (branch and branch.awaits_noise), "an update failed though it took effect and sent everything")
    return
  elseif name == "vision" or name == "hearing" or name == "world:add_terrain" or name:find ":on$" then
    local first, second, third = ...
    return make_call(name, call, spared(first), spared(second), spared(third))
  end
  return make_call(name, call, ...)
end

local function descend(levels)
  return levels > 0 and descend(levels - 1) + 1 or 0
end

-- Collecting shrinks Lua's stack, and a handler that cannot be given a frame counts as one that raised an error.
local function collect()
  collectgarbage()
  collectgarbage "stop"
  descend(200)
end

local function record(_, kind, ...)
  unrouted(Digest.record, digest, kind, ...)
  if kind == "update" and not branch then
    has_begun = true
    collect()
  elseif branch and (kind == "hear" or ... == "hear") then
    branch.awaits_noise = false
  end
  if depth > 0 then -- a call that then fails takes its rules' records back
    return
  end
  records = records + 1
  learnt.hashes[records] = learnt.hashes[records] or digest:hash()
  assert(digest:hash() == learnt.hashes[records], "the transcript differs")
  if branch and records >= branch.last_record then
    host.finish(branch.outcome)
  end
end

local function play(seed)
  digest, world, calls, records, has_begun = Digest.new(), nil, 0, 0, false
  collect()
  route = play_call
  if scene.script then
    scene.script { record = record }
  else
    Stage.new(scene, seed, { record = record }, { rollbacks = scene.rollbacks }):play()
  end
  route = nil
  assert(records == #learnt.hashes, "the transcript is cut short")
  if branch then
    host.finish(branch.outcome)
  end
end

local failures = 0
tried = {}
for seed = 1, #scenes do
  scene, learnt = scenes[seed], { calls = {}, hashes = {} }
  outcomes = { [RAISED] = 0, [DID_WITHOUT] = 0, [NOT_ASKED] = 0, failed = 0 }
  is_learning = true
  play(seed)
  is_learning = false
  play(seed)
  local report = "%s: %d refusals raised an error, %d were done without, %d went wrong"
  print(report:format(scene.name, outcomes[RAISED], outcomes[DID_WITHOUT], outcomes.failed))
  assert(outcomes[RAISED] > 10 * outcomes[NOT_ASKED], "too few allocations were refused to show anything")
  failures = failures + outcomes.failed
end
assert(failures == 0, "running out of memory did harm")
