-- A small stealth game. Start it with `make play`.
local Round = require "round"
local perception = require "perception"
local picture = require "picture"
local quicksave = require "quicksave"

local RULE_FILE, REPLAY_FILE = "rules.lua", "replay.html"
local WATCH_INTERVAL, LONGEST_STEP, NOTICE_TIME = 0.25, 1 / 20, 8

local round ---@type example.Round
local save ---@type example.Save?
local profiles, reload, rule_text, mistake, notice
local until_watch, notice_left, with_overlay = 0, 0, false

---Compares the text, since a file's time counts whole seconds and would miss a second save.
---@param dt number
local function watch_rules(dt)
  until_watch = until_watch - dt
  if until_watch > 0 then
    return
  end
  until_watch = WATCH_INTERVAL
  local text = love.filesystem.read(RULE_FILE)
  if text ~= rule_text then
    rule_text, mistake = text, select(2, reload())
  end
end

---@param ... love.Scancode
---@return integer
local function held(...)
  return love.keyboard.isScancodeDown(...) and 1 or 0
end

local function write_replay()
  local ok, message = love.filesystem.write(REPLAY_FILE, round.recording:html())
  local path = love.filesystem.getSaveDirectory() .. "/" .. REPLAY_FILE
  notice, notice_left = ok and "The last 30 seconds are in\n" .. path or message, NOTICE_TIME
end

function love.load()
  rule_text = love.filesystem.read(RULE_FILE)
  profiles, reload = assert(perception.load_rules(RULE_FILE, { read = love.filesystem.read }))
  round = Round.new(profiles)
end

---@param dt number
function love.update(dt)
  watch_rules(dt)
  notice_left = notice_left - dt
  local way = perception.vec(held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w"))
  -- A slip in a rule's function shows only when it runs, and should not end the game either.
  local ok, message = pcall(round.update, round, math.min(dt, LONGEST_STEP), way, held("lshift", "rshift") == 1)
  if not ok then
    mistake = message
  end
end

function love.draw()
  picture.draw(round, mistake, with_overlay, notice_left > 0 and notice or nil)
end

---@param key string
function love.keypressed(key)
  if key == "tab" then
    with_overlay = not with_overlay
  elseif key == "e" or key == "space" then
    round:put_out_torch()
  elseif key == "r" then
    round = Round.new(profiles)
  elseif key == "f2" then
    write_replay()
  elseif key == "f5" then
    save = quicksave.save(round)
  elseif key == "f9" and save then
    round = quicksave.load(save, profiles)
  elseif key == "escape" then
    love.event.quit()
  end
end
