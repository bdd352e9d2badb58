-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "59c010645b98a6f5"
