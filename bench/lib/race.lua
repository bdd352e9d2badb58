-- Times the sides of a contest against each other, and checks that they did the same work.
--
-- The sides take turns, round after round, and each step keeps its best time of any round. That removes
-- the machine's noise, but not a step that is slow every time, such as a frame that rebuilds an index.
local race = {}

---@alias bench.Step fun(step: integer): number does one step, and returns the nanoseconds that it took
---@alias bench.Answers fun(): table what was seen in the last step, as true or a strength; or a list of numbers

---@class bench.Side
---@field name string sides of one name are forms of one peer, and only the fastest counts
---@field form? string
---@field exact? boolean must match the first side with no difference at all
---@field may_differ? number for an approximate method: the share of what it sees on which it may differ for any reason
---@field tolerance? number by what share a number may stray from the expected one and count as the same; 0
---@field expected? table|fun(step: integer): table what to check its answers against, in place of the first side's
---@field start fun(): bench.Step, bench.Answers called afresh for each round

---@class bench.Ratio
---@field ours string a side's name
---@field peer string
---@field at_least? number without it, the ratio is only reported
---@field aim? number
---@field peerless? true if both sides are the module itself

---@class bench.Contest what a suite makes
---@field title string
---@field work? string a few words for the chart, the same on every level; else the suite's name
---@field unit string
---@field nanoseconds_per_unit number
---@field rounds integer
---@field steps integer the first is a warm-up, and stays out of the median and the worst
---@field check_every integer steps between comparisons of answers
---@field frames? boolean whether the steps are a game's frames, so that the worst and the first matter
---@field peerless? true if every side is the module itself
---@field headline? true if the chart starts with it
---@field numeric? boolean whether the answers are lists of numbers
---@field sides bench.Side[] the others' answers are checked against the first's
---@field is_borderline? fun(key: integer, step: integer, a?: number, b?: number): boolean whether floats may err here
---@field ratios bench.Ratio[]
---@field spikes? { side: string, at_most?: number }[] sides whose worst step is set against their median

---@class bench.Result
---@field side bench.Side
---@field times number[] each step's best
---@field median number
---@field worst number
---@field seen integer in the steps that were checked
---@field differences integer from the first side, all borderline
---@field stray number the largest share by which a number strayed within the tolerance

-- Even borderline differences may be only this share of what is seen.
race.MAX_DIFFERENCES = 0.005

-- After this many rounds, a form this much slower than its peer's best drops out.
local TRIAL_ROUNDS, DROP_RATIO = 2, 1.3
local PROFILE_SECONDS = 5

---@param side bench.Side
---@return string
function race.label(side)
  return side.form and ("%s (%s)"):format(side.name, side.form) or side.name
end

---Frees all garbage. What has a finalizer is freed only by the second collection.
function race.collect_garbage()
  collectgarbage()
  collectgarbage()
end

local function note_difference(contest, result, step, key, answer, expected)
  local is_allowed = result.side.may_differ
    or contest.is_borderline and contest.is_borderline(key, step, answer, expected)
  if result.side.exact or not is_allowed then
    local problem = "%s and %s disagree on answer %d of step %d (%s and %s), and rounding doesn't explain it"
    local name = race.label(result.side)
    local first = result.side.expected and "its reference" or race.label(contest.sides[1])
    error(problem:format(name, first, key, step, tostring(answer or false), tostring(expected or false)), 0)
  end
  result.differences = result.differences + 1
end

local function compare_number(contest, result, step, key, answer, expected)
  local stray = answer == expected and 0 or math.abs(answer / expected - 1)
  if stray <= (result.side.tolerance or 0) then
    result.stray = math.max(result.stray, stray)
  else
    note_difference(contest, result, step, key, answer, expected)
  end
end

-- Strengths are compared where both sets have them.
local function compare_sets(contest, result, step, answers, expected)
  for key, answer in pairs(answers) do
    if not expected[key] then
      note_difference(contest, result, step, key, answer, nil)
    elseif answer ~= true and expected[key] ~= true then
      compare_number(contest, result, step, key, answer, expected[key])
    end
  end
  for key, answer in pairs(expected) do
    if not answers[key] then
      note_difference(contest, result, step, key, nil, answer)
    end
  end
end

local function compare_numbers(contest, result, step, answers, expected)
  if #answers ~= #expected then
    error(("%s gave %d answers, not %d"):format(race.label(result.side), #answers, #expected), 0)
  end
  for key, answer in ipairs(answers) do
    compare_number(contest, result, step, key, answer, expected[key])
  end
end

local function check(contest, result, step, answers, expected)
  for _ in pairs(answers) do
    result.seen = result.seen + 1
  end
  local compare = contest.numeric and compare_numbers or compare_sets
  compare(contest, result, step, answers, expected)
end

local function check_totals(result)
  if result.seen == 0 then
    error(race.label(result.side) .. " saw nothing, so there is no work to compare", 0)
  elseif result.differences > (result.side.may_differ or race.MAX_DIFFERENCES) * result.seen then
    error(("%s differs on %d of %d answers"):format(race.label(result.side), result.differences, result.seen), 0)
  end
end

local function summarize(result)
  local sorted = {}
  for step = 2, #result.times do
    sorted[step - 1] = result.times[step]
  end
  table.sort(sorted)
  result.median, result.worst = sorted[math.ceil(#sorted / 2)], sorted[#sorted]
end

-- Checks answers too when given `expected`, which the first side fills.
local function run_round(contest, result, expected)
  collectgarbage()
  local run_step, get_answers = result.side.start()
  for step = 1, contest.steps do
    result.times[step] = math.min(result.times[step] or math.huge, run_step(step))
    if expected and step % contest.check_every == 0 then
      local answers = get_answers()
      expected[step] = expected[step] or answers
      local reference = result.side.expected or expected[step]
      check(contest, result, step, answers, type(reference) == "function" and reference(step) or reference)
    end
  end
  check_totals(result)
  summarize(result)
end

local function within(ratio, results)
  local best, kept = {}, {}
  for _, result in ipairs(results) do
    best[result.side.name] = math.min(best[result.side.name] or math.huge, result.median)
  end
  for _, result in ipairs(results) do
    if result.median <= ratio * best[result.side.name] then
      kept[#kept + 1] = result
    end
  end
  return kept
end

---Raises an error if the sides' answers disagree.
---@param contest bench.Contest
---@return bench.Result[] results of each side's fastest form
function race.run(contest)
  local results = {}
  for index, side in ipairs(contest.sides) do
    results[index] = { side = side, times = {}, seen = 0, differences = 0, stray = 0 }
  end
  for round = 1, contest.rounds do
    local expected = round == 1 and {} or nil
    for _, result in ipairs(results) do
      run_round(contest, result, expected)
    end
    if round >= TRIAL_ROUNDS then
      results = within(DROP_RATIO, results)
    end
  end
  return within(1, results)
end

---@param contest bench.Contest
---@param results bench.Result[]
---@return bench.Row[] rows of the contest's ratios and spikes
function race.rows(contest, results)
  local named, rows = {}, {}
  for _, result in ipairs(results) do
    named[result.side.name] = result
  end
  for index, ratio in ipairs(contest.ratios) do
    local speed = named[ratio.peer].median / named[ratio.ours].median
    rows[index] = { ours = ratio.ours, peer = ratio.peer, value = speed, at_least = ratio.at_least, aim = ratio.aim }
    rows[index].peerless, rows[index].headline = ratio.peerless or contest.peerless, contest.headline
  end
  for _, spike in ipairs(contest.spikes or {}) do
    local value = named[spike.side].worst / named[spike.side].median
    rows[#rows + 1] = { ours = spike.side .. ", worst frame over median", value = value, at_most = spike.at_most }
  end
  return rows
end

---Raises an error that lists the sides if none of them has the label.
---@param contests bench.Contest[]
---@param label string a side's name, or its name and form as they are printed
---@return bench.Contest contest the first that has such a side
---@return bench.Side side
function race.find_side(contests, label)
  local labels = {}
  for _, contest in ipairs(contests) do
    for _, side in ipairs(contest.sides) do
      labels[#labels + 1] = race.label(side)
      if label == side.name or label == labels[#labels] then
        return contest, side
      end
    end
  end
  error(("no side '%s' here; there are:\n  %s"):format(label, table.concat(labels, "\n  ")), 0)
end

---Runs one side alone for some seconds, for a profiler.
---@param contest bench.Contest
---@param side bench.Side
---@return number nanoseconds the mean of a step
function race.loop(contest, side)
  local run_step = side.start()
  local total, count, finish = 0, 0, os.clock() + PROFILE_SECONDS
  local last = contest.steps - 1
  repeat
    -- Forward and back, so that nobody jumps when the steps run out.
    total = total + run_step(contest.steps - math.abs(count % (2 * last) - last))
    count = count + 1
  until os.clock() > finish
  return total / count
end

return race
