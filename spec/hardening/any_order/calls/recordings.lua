-- Recordings. One that is replaced goes on until it is collected.
local good = require "spec.hardening.any_order.calls.arguments"
local list = require "spec.hardening.any_order.calls.list"

local function keep_recording(play, _, recording)
  play.kept.recording = recording
end

list.define("record", { mend = keep_recording }, function(play, random)
  local watch = random:maybe(0.5, random:pick { play:agent(), { play:agent(), play:agent() } })
  return play.world, good.options(play, { seconds = random:pick { 0.01, 30 }, watch = watch })
end)

list.define_all("log html stop", list.UNMODELLED, function(play)
  return play.kept.recording, "a line"
end)
