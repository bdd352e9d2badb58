-- The hash of the crowds on every build. "Checks" in docs/architecture.md says when and how to change it.
return "6341e22e053b66bc"
