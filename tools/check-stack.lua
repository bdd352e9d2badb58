-- Usage: check-stack.lua GRAPH LIMIT
-- Reads what `gcc -fcallgraph-info=su` wrote of the single file. Fails if a chain of direct calls can take more than
-- LIMIT bytes of stack, or if a function recurses and is not listed here.

-- The most frames that each recursive function can have at once, within the limits of docs/guarantees.md.
local DEPTHS = {
  build_child = 9, -- a mesh's tree has eight children per node
  build_node = 23, -- halves the agents
  builder_add_arc = 25, -- MAX_ARC_SPLITS
  fill_gap = 65, -- edge_iterations
  first_span_reaching = 100, -- a treap's height, about 3 log2(spans) at most
  pc_mesh_node_count = 9,
  push_copy_to_depth = 4,
  push_path = 8, -- fields within fields of an argument
  search_mesh_node = 10,
  search_node = 23,
  split_into_runs = 5, -- halves eight runs
  trace_part = 22, -- halves a line of a million cells
}

local file = assert(io.open(arg[1], "rb"))
local graph, limit = file:read "*a", tonumber(arg[2])
file:close()

---@type table<string, { name: string, bytes: number, callees: table[], entered: boolean?, total: number? }>
local functions = {}
local problems = {}
for title, label in graph:gmatch 'node: { title: "(.-)" label: "(.-)"' do
  local name = label:match "^[%w_]+" -- without a suffix of GCC's, such as .part.0
  functions[title] = { name = name, bytes = tonumber(label:match "(%d+) bytes") or 0, callees = {} }
  if label:find("(dynamic)", 1, true) then
    problems[#problems + 1] = name .. " has a frame of no fixed size"
  end
end
for caller, callee in graph:gmatch 'sourcename: "(.-)" targetname: "(.-)"' do
  table.insert(functions[caller].callees, functions[callee])
end

local path = {}

---Charges the function for the further rounds of the cycle that has just led back to it.
---@param node table
local function close_cycle(node)
  local bytes, depth = 0, nil
  for index = #path, 1, -1 do
    bytes, depth = bytes + path[index].bytes, depth or DEPTHS[path[index].name]
    if path[index] == node then
      break
    end
  end
  if not depth and not node.recursion then
    problems[#problems + 1] = node.name .. " recurses: bound its depth, and list that in tools/check-stack.lua"
  end
  node.recursion = math.max(node.recursion or 0, bytes * ((depth or 1) - 1))
end

---Sets `own` and `total` in bytes, and `deepest`, the callee that takes the most.
---@param node table
local function measure(node)
  if node.entered then
    return node.total or close_cycle(node)
  end
  node.entered, path[#path + 1] = true, node
  for _, callee in ipairs(node.callees) do
    measure(callee)
    if callee.total and (not node.deepest or callee.total > node.deepest.total) then
      node.deepest = callee
    end
  end
  path[#path] = nil
  node.own = node.bytes + (node.recursion or 0)
  node.total = node.own + (node.deepest and node.deepest.total or 0)
end

local worst
for _, node in pairs(functions) do
  measure(node)
  worst = worst and worst.total >= node.total and worst or node
end
assert(worst and worst.total > 0, "the graph holds no sizes of frames")

local total, chain = worst.total, {}
while worst do
  chain[#chain + 1], worst = ("%s %d"):format(worst.name, worst.own), worst.deepest
end
if total > limit then
  problems[#problems + 1] = ("%d bytes is over the limit of %d: %s"):format(total, limit, table.concat(chain, " > "))
end
if #problems > 0 then
  io.stderr:write(table.concat(problems, "\n"), "\n")
  os.exit(1)
end
print(("The longest chain of direct calls takes %d bytes of stack."):format(total))
