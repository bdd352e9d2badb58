-- The `perception` command.
local arguments = require "perception.internal.cli.arguments"
local build_world = require "perception.internal.cli.build_world"
local perception = require "perception"
local picture = require "perception.internal.cli.picture"
local playback = require "perception.internal.cli.playback"
local progress = require "perception.internal.cli.progress"
local replay = require "perception.internal.cli.replay"
local scene_file = require "perception.internal.cli.scene_file"

local VERSION = "0.2.0"
local SUCCESS, FAILURE, BAD_USAGE = 0, 1, 2

local HELP = [=[
Usage: perception check FILE...
       perception run SCENE [--svg FILE [--at SECONDS]] [--html FILE]

Commands:
  check          check rule and scene files, printing "file:line: message" for a mistake
  run            play a scene and print the timeline of its events

Options of run:
  --svg FILE     draw one moment
  --at SECONDS   the moment to draw; the default is the end
  --html FILE    write a page that replays the scene and explains what each agent sees

  -h, --help     print this help
  --version      print the version

The exit code is 0 on success, 1 for a problem with a file, and 2 for a mistake in the command line.]=]

local function ignore() end

---@param line string
local function tell(line)
  io.stdout:flush()
  io.stderr:write(line, "\n")
end

---@param path string
---@param content string
local function save(path, content)
  local file, message = io.open(path, "wb")
  if file then
    local _, write_problem = file:write(content)
    local _, close_problem = file:close()
    message = (write_problem or close_problem) and path .. ": " .. (write_problem or close_problem)
  end
  if message then
    error("perception: cannot write " .. message, 0)
  end
  tell("wrote " .. path)
end

---@param file perception.SceneFile
---@param write fun(line: string)
---@return perception.BuiltScene, fun(time: number)
local function prepare(file, write)
  local scene = build_world.from_scene(file)
  for _, warning in ipairs(build_world.warnings(scene)) do
    write(warning)
  end
  return scene, progress.reporter(scene.duration, os.clock, tell)
end

---A scene is played too, since only that finds a mistake in a handler.
---@param path string
local function check(path)
  local file, message, is_scene = scene_file.read(path, ignore)
  if not is_scene then
    local profiles, problem = perception.load_rules(path)
    return profiles or error(problem, 0)
  end
  local scene, show_progress = prepare(file or error(message, 0), print)
  playback.play(scene, ignore, function(now)
    show_progress(now.time)
  end)
end

---@param path string
---@param request perception.Request
local function run(path, request)
  local file, message = scene_file.read(path, print)
  local scene, show_progress = prepare(file or error(message, 0), tell)
  local moment = request.at or scene.duration
  if moment > scene.duration then
    error(("perception: --at %g is after the end of %s, at %g s"):format(moment, path, scene.duration), 0)
  end
  local painter = request.svg and picture.painter(scene)
  local recording = request.html and replay.record(scene)
  local still, latest

  playback.play(scene, function(happening)
    print(("%7.2f s  %s"):format(happening.time, happening.text))
    latest = happening.text
    if recording and happening.kind == "log" then
      recording:log(happening.text)
    end
  end, function(now)
    if painter and not still and now.time >= moment - 1e-6 then
      still = painter:still(now, latest)
    end
    show_progress(now.time)
  end)

  if still then
    save(request.svg, still)
  end
  if recording then
    save(request.html, replay.page(scene, recording))
  end
end

---@param words string[] the command line
---@return integer exit_code
return function(words)
  local request, complaint = arguments.parse(words)
  if not request then
    tell(("perception: %s\nTry 'perception --help'."):format(complaint))
    return BAD_USAGE
  elseif request.command == "help" or request.command == "version" then
    print(request.command == "help" and HELP or "perception " .. VERSION)
    return SUCCESS
  end

  local status, checking = SUCCESS, request.command == "check"
  for _, path in ipairs(request.files) do
    -- A scene that uses math.random plays the same way each time.
    math.randomseed(1)
    local ok, problem = pcall(checking and check or run, path, request)
    if not ok then
      status = FAILURE
      local write = checking and print or tell
      write(tostring(problem))
    elseif checking then
      print(path .. ": ok")
    end
  end
  return status
end
