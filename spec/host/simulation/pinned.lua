-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "33edb0f44ccbe22c"
