-- How the guards and the camera perceive. Change a number and run `make demo` again.
return {
  guard_eyes = vision {
    range = 15,
    fov = 90,
    far_gain = 0.3,
    peripheral_range = 1.5,
    zones = { { name = "focus", range = 9, fov = 35, gain = 2 } },
    min_strength = 0.15,
    rule = function(_, target)
      return target.data.crouching and 0.5 or 1
    end,
  },
  guard_ears = hearing { around = "wall", muffle = { wall = 0.5 }, allies = false },
  guard_wits = awareness { fill_time = 2, hold_time = 3, drain_time = 4 },

  camera_lens = vision { range = 12, fov = 40 },
  camera_wits = awareness { fill_time = 0.8, states = { triggered = 1 } },
}
