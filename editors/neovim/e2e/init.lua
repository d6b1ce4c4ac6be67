-- The configuration of the Neovim under test.

vim.lsp.config('squad', { settings = { squad = { providers = { 'anthropic' } } } })
vim.lsp.enable('squad')

-- These put all that the steps look for on the screen.
vim.diagnostic.config({ virtual_text = true })
vim.o.statusline = "%t %m%=[%{v:lua.require'squad.status'.text()}]"
vim.o.cmdheight = 4
vim.o.number = true
vim.o.swapfile = false
