-- The replay page's layout. The picture's own look is in picture_style.
return [[
* { box-sizing: border-box; margin: 0; scrollbar-width: thin; scrollbar-color: #303c50 transparent }
html { color-scheme: dark }
body { display: grid; grid-template: 100vh / minmax(0, 1fr) 380px; background: #0d1118; color: #e8edf5;
  font: 14px/1.45 system-ui, sans-serif }
main, aside { display: flex; flex-direction: column; gap: 12px; min-height: 0; padding: 20px }
aside { background: #11161f; border-left: 1px solid #232c3b }
header, footer { display: flex; align-items: center; gap: 6px 16px }
header { flex-wrap: wrap; justify-content: space-between }
h1 { font-size: 20px }
h2 { color: #8fa0ba; font-size: 11px; letter-spacing: .1em; text-transform: uppercase }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; padding: 0; list-style: none; font-size: 12px }
.legend li::before { content: "\25CF\A0" }
.legend .heard { color: #c9a2ff } .legend .mark { color: #a9b6cc } .legend .mark::before { content: "?\A0" }
#plan { flex: 1; width: 100%; min-height: 0; background: #141a24; border-radius: 10px; user-select: none }
.agent { cursor: pointer } .agent.chosen circle { stroke: #fff }
.view.chosen path { fill-opacity: .2; stroke-opacity: .8 }
button { padding: 6px 12px; border: 1px solid #303c50; border-radius: 7px; background: #1a2230; color: inherit;
  font: inherit; cursor: pointer }
button:hover { border-color: #5cc8ff }
#play, [aria-pressed=true] { border-color: #5cc8ff; background: #5cc8ff; color: #0d1118; font-weight: 600 }
#play { width: 76px } #scrub { flex: 1; min-width: 0; accent-color: #5cc8ff }
#clock, time { color: #8fa0ba; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
#observers { display: flex; flex: none; flex-wrap: wrap; gap: 6px; max-height: 15%; overflow: auto }
#cards { flex: 0 0 42%; overflow: auto }
article { display: grid; grid-template-columns: 1fr auto; align-items: start; gap: 6px; margin-bottom: 8px;
  padding: 10px 12px; border-left: 3px solid; border-radius: 7px; background: #1a2230; overflow-wrap: anywhere }
article.filtered { color: #8fa0ba; font-size: 12px }
article h3 { color: #e8edf5; font-size: inherit }
article p, article small, .meter { grid-column: 1 / -1 }
article p { color: #c5cfdf } article small { color: #8fa0ba }
mark { padding: 1px 8px; border-radius: 9px; background: #0d1118; color: inherit; font-size: 12px }
.meter { height: 6px; border-radius: 3px; background: #0d1118 }
.meter i { display: block; height: 100%; border-radius: 3px; background: currentColor }
#timeline { position: relative; flex: 1; min-height: 0; overflow: auto }
#timeline button { display: grid; grid-template-columns: 48px 1fr; gap: 10px; width: 100%; padding: 2px 4px;
  border: 0; background: none; font-size: 13px; text-align: left; opacity: .5; overflow-wrap: anywhere }
#timeline .past { opacity: 1 } #timeline button:hover { background: #1a2230 }
.state-event { color: #ffc247 } .hear-event, .noise-event { color: #c9a2ff } .log-event { color: #7df0b2 }
@media (max-width: 860px) { body { display: block } #plan { flex: none } aside { height: 90vh; border: 0 } }
]]
