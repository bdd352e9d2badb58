-- The way that a heard noise took, for drawing.

---Call it from a "hear" handler. A path that bends is searched for again, which calls the hearing's rule once more.
---@param listener perception.Agent
---@param noise perception.Noise
---@return perception.Vec[] points from the noise to the ear
return function(listener, noise)
  if noise.heard_from == noise.position then
    return { noise.position, listener.eye }
  end
  if not listener.removed then
    local source = noise.source and not noise.source.removed and noise.source or nil
    local again = { position = noise.position, range = noise.range, level = noise.level, data = noise.data }
    again.source = source
    local path = listener:explain_noise(again).path
    if path[#path - 1] == noise.heard_from then -- or else an earlier handler has changed the world
      return path
    end
  end
  return { noise.position, noise.heard_from, listener.eye }
end
