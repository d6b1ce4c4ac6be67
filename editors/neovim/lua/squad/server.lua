-- Connects buffers to the one `squad-host lsp` process.

local M = {}

---@param buffer integer
---@return boolean
function M.is_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == '' and name ~= '' and not name:find('^%a[%w+.-]*://')
end

---@param buffer integer
---@return string?
function M.root(buffer)
  return vim.fs.root(buffer, '.git')
end

---@return boolean
function M.is_enabled()
  if vim.lsp.is_enabled then
    return vim.lsp.is_enabled('squad')
  end
  -- Before 0.11.2 there is no public way to ask.
  return vim.lsp._enabled_configs.squad ~= nil
end

--- Nothing if the user starts the server with a function.
---@return string?
function M.program()
  local command = vim.lsp.config.squad.cmd
  return type(command) == 'table' and command[1] or nil
end

--- Why the server cannot start, and what to do about it.
---@return string?
function M.obstacle()
  local program = M.program()
  if not M.is_enabled() then
    return "the server is not enabled. Add vim.lsp.enable('squad') to your init.lua."
  elseif program and vim.fn.executable(program) == 0 then
    return ('cannot find the program "%s". See :help squad-install.'):format(program)
  end
end

--- Does nothing if the user has limited the server to some file types, or to one root.
---@param buffer integer
function M.attach(buffer)
  if M.obstacle() then
    return
  end
  local config = vim.deepcopy(assert(vim.lsp.config.squad))
  local find_root = config.root_dir
  if config.filetypes or type(find_root) ~= 'function' then
    return
  end
  find_root(buffer, function(root)
    config.root_dir = root
    vim.lsp.start(config, { bufnr = buffer, reuse_client = config.reuse_client })
  end)
end

--- `vim.lsp.buf.add_workspace_folder()` would tell every other server too.
---@param client vim.lsp.Client
---@param buffer integer
function M.add_root(client, buffer)
  local root = M.root(buffer)
  if not root then
    return
  end
  local folder = { uri = vim.uri_from_fname(root), name = root }
  client.workspace_folders = client.workspace_folders or {}
  for _, known in ipairs(client.workspace_folders) do
    if known.uri == folder.uri then
      return
    end
  end
  table.insert(client.workspace_folders, folder)
  local event = { added = { folder }, removed = {} }
  client:notify('workspace/didChangeWorkspaceFolders', { event = event })
end

--- The client, or else nothing and a message that says why.
---@param buffer? integer One that it must be attached to.
---@return vim.lsp.Client?
function M.client(buffer)
  local client = vim.lsp.get_clients({ name = 'squad', bufnr = buffer })[1]
  if not client then
    local reason = M.obstacle()
      or (M.is_file(0) and 'the server has not attached. See :checkhealth squad.')
      or 'this buffer is not a file.'
    vim.notify('Squad: ' .. reason, vim.log.levels.WARN)
  end
  return client
end

---@param client vim.lsp.Client
---@param command string
---@param argument? table
function M.execute(client, command, argument)
  local params = { command = command, arguments = { argument } }
  client:request('workspace/executeCommand', params, function(failure)
    if failure then
      vim.notify('Squad: ' .. failure.message, vim.log.levels.ERROR)
    end
  end)
end

return M
