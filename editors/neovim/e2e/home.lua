-- Files in the scratch home that `cargo xtask e2e neovim` prepares.

local M = {}

---@param name string
---@return string
function M.path(name)
  return vim.fs.joinpath(vim.env.HOME, name)
end

---@param name string
---@param lines string[]
function M.write(name, lines)
  vim.fn.mkdir(vim.fs.dirname(M.path(name)), 'p')
  vim.fn.writefile(lines, M.path(name))
end

---@param name string
---@return string[]
function M.read(name)
  return vim.uv.fs_stat(M.path(name)) and vim.fn.readfile(M.path(name)) or {}
end

---@return integer
function M.model_calls()
  return #M.read('calls.jsonl')
end

--- The text of each dismissal in the repository.
---@return string[]
function M.dismissals()
  local files = vim.fn.glob(M.path('shop/.squad/overturned/*.json'), true, true)
  return vim.tbl_map(function(file)
    return table.concat(vim.fn.readfile(file), '\n')
  end, files)
end

return M
