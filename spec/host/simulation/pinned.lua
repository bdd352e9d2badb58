-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "233a2a6c3068c809"
