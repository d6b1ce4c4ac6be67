-- Ranges of the current buffer, in the client's position encoding.

local M = {}

--- Lines count from 1, and the last is included.
---@param client vim.lsp.Client
---@param first integer
---@param last integer
---@return lsp.Range
function M.lines(client, first, last)
  local length = vim.str_utfindex(vim.fn.getline(last), client.offset_encoding)
  return {
    start = { line = first - 1, character = 0 },
    ['end'] = { line = last - 1, character = length },
  }
end

---@param client vim.lsp.Client
---@return lsp.Range
function M.cursor(client)
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding).position
  return { start = position, ['end'] = position }
end

return M
