-- The verdict and cost of the last review, for a status line.

local M = {}

---@class squad.Status
---@field running integer
---@field verdict? string
---@field costUsd? number

local text = ''

---@param status squad.Status
---@return string
local function describe(status)
  if status.running > 0 then
    return 'Squad: reviewing'
  elseif type(status.verdict) ~= 'string' then
    return ''
  end
  local verdict = 'Squad: ' .. status.verdict:gsub('_', ' ')
  local cost = status.costUsd
  if type(cost) ~= 'number' or cost == 0 then
    return verdict
  end
  return verdict .. (cost < 0.01 and ' <$0.01' or (' $%.2f'):format(cost))
end

---@param status? squad.Status Nothing once the server has gone.
function M.set(status)
  text = status and describe(status) or ''
  vim.api.nvim_exec_autocmds('User', { pattern = 'SquadStatus', modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

---@return string
function M.text()
  return text
end

return M
