-- Parses and completes `:Squad`.

local findings = require('squad.findings')
local reviews = require('squad.reviews')

local M = {}

---@class squad.Call
---@field has_range boolean Without one, `first` and `last` are the cursor's line.
---@field first integer
---@field last integer
---@field text? string What follows the subcommand.

---@type table<string, { run: fun(call: squad.Call), takes_range?: true, takes_text?: true }>
local SUBCOMMANDS = {
  review = { run = reviews.range, takes_range = true },
  file = { run = reviews.file },
  changes = { run = reviews.changes },
  cancel = { run = reviews.cancel },
  fix = { run = findings.fix, takes_range = true },
  overturn = { run = findings.overturn, takes_range = true, takes_text = true },
  reinstate = { run = findings.reinstate, takes_range = true },
  backlog = { run = findings.backlog, takes_range = true },
}

local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param complaint string
local function refuse(complaint)
  vim.notify('Squad: ' .. complaint, vim.log.levels.ERROR)
end

---@param typed vim.api.keyset.create_user_command.command_args
function M.run(typed)
  local name = typed.fargs[1] or 'review'
  local subcommand = SUBCOMMANDS[name]
  ---@type squad.Call
  local call = {
    has_range = typed.range > 0,
    first = math.max(typed.line1, 1),
    last = math.max(typed.line2, 1),
    text = typed.args:match('^%S+%s+(%S.*)'),
  }
  if not subcommand then
    refuse(('"%s" is not one of %s.'):format(name, table.concat(NAMES, ', ')))
  elseif call.has_range and not subcommand.takes_range then
    refuse(('"%s" takes no range.'):format(name))
  elseif call.text and not subcommand.takes_text then
    refuse(('"%s" takes no argument.'):format(name))
  else
    subcommand.run(call)
  end
end

---@param word string
---@param line string Up to the cursor.
---@return string[]
function M.complete(word, line)
  if line:find('Sq%a*%s+%S+%s') then
    return {}
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, word)
  end, NAMES)
end

return M
