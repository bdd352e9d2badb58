-- The hash of the simulation on every build. "Checks" in docs/architecture.md says when and how to change it.
return "07b8767b049289d4"
