-- Starts and cancels reviews. The server reports their progress and results.

local range = require('squad.range')
local server = require('squad.server')

local M = {}

---@param call squad.Call
function M.range(call)
  local client = server.client(0)
  if client then
    server.execute(client, 'squad.reviewRange', {
      uri = vim.uri_from_bufnr(0),
      -- An empty range means the function around it.
      range = call.has_range and range.lines(client, call.first, call.last) or range.cursor(client),
    })
  end
end

function M.file()
  local client = server.client(0)
  if client then
    server.execute(client, 'squad.reviewFile', { uri = vim.uri_from_bufnr(0) })
  end
end

--- Of the current file's repository. From any other buffer, of all that have been opened.
function M.changes()
  local client = server.client()
  if client then
    local is_attached = vim.lsp.buf_is_attached(0, client.id)
    local target = is_attached and { uri = vim.uri_from_bufnr(0) } or vim.empty_dict()
    server.execute(client, 'squad.reviewChanges', target)
  end
end

function M.cancel()
  local client = server.client()
  if client then
    server.execute(client, 'squad.cancel')
  end
end

return M
