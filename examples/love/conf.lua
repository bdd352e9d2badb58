---@param settings table
function love.conf(settings)
  settings.identity = "perception" -- names the folder that replays go to
  settings.window.title = "perception: reach the gold unseen"
  settings.window.width, settings.window.height = 800, 520
  settings.window.msaa = 4
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
