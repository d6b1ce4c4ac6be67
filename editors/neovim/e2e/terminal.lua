-- Runs a second Neovim in a terminal, so that the steps press keys and read the screen as a user
-- does, prompts included.

--- Long, because a debug build compiles its plugins on first use.
local PATIENCE_MS = 120 * 1000

---@class squad.Terminal
---@field buffer integer
---@field job integer
local Terminal = {}
Terminal.__index = Terminal

---@param what string
---@param has_happened fun(): boolean
function Terminal.wait(what, has_happened)
  if not vim.wait(PATIENCE_MS, has_happened, 25) then
    error('timed out waiting for ' .. what, 0)
  end
end

---@param folder string
---@param arguments string[]
---@return squad.Terminal
function Terminal.open(folder, arguments)
  local size = { relative = 'editor', row = 0, col = 0, width = 140, height = 40 }
  vim.o.columns, vim.o.lines = size.width, size.height + 2
  vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), true, size)
  local job = vim.fn.jobstart({ vim.v.progpath, unpack(arguments) }, {
    term = true,
    cwd = folder,
    env = { ANTHROPIC_API_KEY = 'dummy-anthropic' },
  })
  return setmetatable({ buffer = vim.api.nvim_get_current_buf(), job = job }, Terminal)
end

function Terminal:close()
  vim.fn.jobstop(self.job)
  vim.fn.jobwait({ self.job }, PATIENCE_MS)
end

---@param keys string
function Terminal:press(keys)
  vim.fn.chansend(self.job, keys)
end

--- Waits until the command has replaced the last message, so that is never taken for its answer.
---@param command string
function Terminal:run(command)
  self:press(':' .. command)
  self:await(':' .. command)
  self:press('\r')
end

---@return string
function Terminal:screen()
  return table.concat(vim.api.nvim_buf_get_lines(self.buffer, 0, -1, false), '\n')
end

---@param text string
---@return boolean
function Terminal:shows(text)
  return self:screen():find(text, 1, true) ~= nil
end

---@param text string
function Terminal:await(text)
  Terminal.wait(('"%s"'):format(text), function()
    return self:shows(text)
  end)
end

---@param text string
function Terminal:await_gone(text)
  Terminal.wait(('"%s" to go'):format(text), function()
    return not self:shows(text)
  end)
end

---@param name string
function Terminal:screenshot(name)
  local path = ('%s/%s.txt'):format(vim.env.E2E_SCREENSHOTS, name)
  vim.fn.writefile(vim.split(self:screen(), '\n'), path)
end

return Terminal
