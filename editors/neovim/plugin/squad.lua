if vim.g.loaded_squad then
  return
end
vim.g.loaded_squad = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('Squad needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Squad', function(call)
  require('squad.command').run(call)
end, {
  desc = 'Review code with squad-host',
  nargs = '*',
  range = true,
  complete = function(word, line, column)
    return require('squad.command').complete(word, line:sub(1, column))
  end,
})

local group = vim.api.nvim_create_augroup('squad', {})

vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  desc = "Make the buffer's repository a workspace folder",
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'squad' then
      require('squad.server').add_root(client, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufWritePost' }, {
  group = group,
  desc = 'Attach to files of no type, which vim.lsp.enable() passes over',
  -- Scheduled, so that the type has been detected by then.
  callback = vim.schedule_wrap(function(event)
    if vim.api.nvim_buf_is_loaded(event.buf) and vim.bo[event.buf].filetype == '' then
      require('squad.server').attach(event.buf)
    end
  end),
})
