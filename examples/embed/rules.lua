-- The designer's file. The host needs no rebuild when it changes.
return {
  eyes = vision {
    range = 18,
    fov = 90,
    rule = function(_, target, sighting)
      return not (target.data.crouching and sighting.distance > 12)
    end,
  },
  wits = awareness { fill_time = 2 },
}
