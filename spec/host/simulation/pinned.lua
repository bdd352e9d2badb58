-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "365086427fd7562c"
