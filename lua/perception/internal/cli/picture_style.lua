-- The look of a scene's picture.
return [[
.calm { color: #5cc8ff } .wary { color: #ffc247 } .alarmed { color: #ff6363 } .quarry { color: #7df0b2 }
.plan text { font: 600 13px system-ui, sans-serif; text-anchor: middle; fill: #e8edf5 }
.floor { fill: #141a24 } .strip { fill: #0d1118 }
.dark { fill: #05070c } .ambient { fill: #5d6677 } .glow stop { stop-color: #94763c }
.lamp { fill: #fff1c2; stroke: #fff1c2; stroke-linejoin: round } .lamp.out { fill: none; stroke: #8796b0 }
.route { fill: none; stroke: #4b586e; stroke-width: 1.5; stroke-dasharray: 1 6; stroke-linecap: round }
.view path { fill: currentColor; fill-opacity: .13; stroke: currentColor; stroke-opacity: .35; stroke-linejoin: round }
.wall { fill: none; stroke: #a9b6cc; stroke-width: 4; stroke-linecap: round; stroke-linejoin: round }
.solid { fill: #3a465b; stroke: #a9b6cc; stroke-width: 2; stroke-linejoin: round }
.tiles { fill: #66758f }
.terrain, .mesh { fill: #8796b0; fill-opacity: .1; stroke: #66758f; stroke-linejoin: round }
.low { stroke: #c9a173 } .solid.low { fill: #5b4833 }
.sheer { stroke: #58b374; stroke-dasharray: 3 5 } .solid.sheer, .tiles.sheer { fill: #2f8050; fill-opacity: .55 }
.off { opacity: .3 }
.noise circle { fill: #c9a2ff; fill-opacity: .05; stroke: #c9a2ff; stroke-opacity: .7; stroke-width: 1.5 }
.sound { fill: none; stroke: #c9a2ff; stroke-width: 2.5; stroke-linejoin: round }
.sight { stroke: currentColor; stroke-width: 2 }
.recall { stroke: currentColor; stroke-opacity: .7; stroke-dasharray: 4 4 }
.known circle { fill: #141a24; stroke: currentColor; stroke-width: 1.5 }
.plan .known text { fill: currentColor; font-size: 11px }
.agent circle { fill: currentColor; stroke: #0d1118; stroke-width: 2 }
.agent path { stroke: currentColor; stroke-width: 4; stroke-linecap: round }
.agent text { stroke: #141a24; stroke-width: 3; stroke-linejoin: round; paint-order: stroke }
.track { fill: #0d1118; stroke: #66758f } .level { fill: currentColor }
.plan .caption { text-anchor: start; font-size: 14px }
.plan .latest { text-anchor: end; font-weight: 400; fill: #a9b6cc }
]]
