-- How the guards perceive. Save this file while the game runs, and they change at once.
return {
  eyes = vision {
    range = 200,
    fov = 80,
    far_gain = 0.4,
    min_strength = 0.15, -- more than the level's ambient light, so the dark hides you
    zones = { { name = "touch", range = 30, dark_gain = 1 } }, -- but not at arm's length
    rule = function(_, target)
      return target.data.crouching and 0.6 or 1
    end,
  },
  ears = hearing { around = "wall", muffle = { wall = 0.4 } }, -- sound goes around walls, or weakly through them
  wits = awareness { fill_time = 0.8, hold_time = 2, drain_time = 3 },
}
