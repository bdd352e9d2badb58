-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "1f2789f80e9130c5"
