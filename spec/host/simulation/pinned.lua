-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "5f5f33f76a2ac03c"
