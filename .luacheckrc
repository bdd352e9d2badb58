-- Only what every supported Lua has.
std = "min"
max_line_length = 120
codes = true

files["spec"] = { std = "+busted" }
