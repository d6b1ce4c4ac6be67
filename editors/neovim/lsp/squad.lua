-- It names no file types, because any text file can leak a secret.

---@type vim.lsp.Config
return {
  cmd = { 'squad-host', 'lsp' },
  root_dir = function(buffer, on_root)
    local server = require('squad.server')
    if server.is_file(buffer) then
      on_root(server.root(buffer))
    end
  end,
  -- One server handles any number of repositories.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  capabilities = { experimental = { squadStatus = true } },
  commands = {
    ['squad.overturn'] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require('squad.findings').send_overturn(client, command)
    end,
  },
  handlers = {
    ['squad/status'] = function(_, status)
      require('squad.status').set(status)
    end,
    -- The default would put "LSP[squad][Info]" before messages that already say "Squad:".
    ['window/showMessage'] = function(_, params)
      local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
      vim.notify(params.message, levels[params.type] or vim.log.levels.INFO)
    end,
  },
  on_exit = vim.schedule_wrap(function()
    require('squad.status').set(nil)
  end),
}
