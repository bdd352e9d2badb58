-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "1d49e3dc1eaf2cf9"
