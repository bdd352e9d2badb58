-- How the guards perceive. Save this file while the game runs, and they change at once.
return {
  eyes = vision {
    range = 200,
    fov = 80,
    far_gain = 0.4,
    peripheral_range = 24,
    rule = function(_, target)
      return target.data.crouching and 0.6 or 1
    end,
  },
  ears = hearing { muffle = { wall = 0.4 } },
  wits = awareness { fill_time = 0.8, hold_time = 2, drain_time = 3 },
}
