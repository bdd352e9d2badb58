-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "2645d62c1f384a9a"
