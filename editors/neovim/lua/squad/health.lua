-- `:checkhealth squad`

local M = {}

---@param program string
---@param ... string
---@return string? output Nothing if it failed.
local function output_of(program, ...)
  local result = vim.system({ program, ... }, { text = true }):wait(10000)
  return result.code == 0 and vim.trim(result.stdout) or nil
end

---@param program string
local function check_program(program)
  local path = vim.fn.exepath(program)
  if path == '' then
    vim.health.error(('Cannot find the program "%s"'):format(program), {
      "Run `cargo install --locked --path .` in squad-host's source folder.",
      "Or name it: vim.lsp.config('squad', { cmd = { '/path/to/squad-host', 'lsp' } })",
    })
  elseif not output_of(path, 'lsp', '--help') then
    vim.health.error(path .. ' has no language server', 'Install a newer squad-host.')
  else
    vim.health.ok(('%s at %s'):format(output_of(path, '--version'), path))
  end
end

local function check_client()
  local client = vim.lsp.get_clients({ name = 'squad' })[1]
  if not client then
    vim.health.info('The server is not running. It starts when you open a file.')
    vim.health.info('Its errors are in ' .. vim.lsp.log.get_filename())
    return
  end
  vim.health.ok('The server is running')
  for _, folder in ipairs(client.workspace_folders or {}) do
    vim.health.info('Repository: ' .. vim.fn.fnamemodify(folder.name, ':~'))
  end
end

function M.check()
  vim.health.start('squad-host')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Squad needs Neovim 0.11 or later')
  end
  local server = require('squad.server')
  local program = server.program()
  if program then
    check_program(program)
  end
  if vim.fn.executable('git') == 0 then
    vim.health.error('Cannot find git', 'Squad needs it to tell which lines you changed.')
  end
  if server.is_enabled() then
    check_client()
  else
    vim.health.error('The server is not enabled', "Add vim.lsp.enable('squad') to your init.lua.")
  end
  vim.health.info('`squad-host doctor` shows the providers, keys and settings of a repository.')
end

return M
