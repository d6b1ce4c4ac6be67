-- Fixes, overturns, reinstates and puts off findings. It goes by the server's code actions, because
-- an overturned finding may have no diagnostic.

local range = require('squad.range')
local server = require('squad.server')

local M = {}

--- Finds the wanted action on the call's lines, and asks which if there are several.
---@param call squad.Call
---@param wanted_kind string What is missing if there is none.
---@param is_wanted fun(action: lsp.CodeAction): boolean
---@param run fun(client: vim.lsp.Client, action: lsp.CodeAction)
local function with_action(call, wanted_kind, is_wanted, run)
  local client = server.client(0)
  if not client then
    return
  end
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(0),
    range = range.lines(client, call.first, call.last),
    context = { diagnostics = {} },
  }
  client:request('textDocument/codeAction', params, function(failure, actions)
    if failure then
      return vim.notify('Squad: ' .. failure.message, vim.log.levels.ERROR)
    end
    local wanted = vim.tbl_filter(is_wanted, actions or {})
    if #wanted == 0 then
      return vim.notify(('Squad: there is no %s here.'):format(wanted_kind))
    elseif #wanted == 1 then
      return run(client, wanted[1])
    end
    local function title(action)
      return action.title
    end
    vim.ui.select(wanted, { prompt = 'Which finding?', format_item = title }, function(action)
      if action then
        run(client, action)
      end
    end)
  end, 0)
end

---@param name string
---@return fun(action: lsp.CodeAction): boolean
local function runs(name)
  return function(action)
    return vim.tbl_get(action, 'command', 'command') == name
  end
end

--- Without a reason it asks for one, and Escape calls the overturn off.
---@param client vim.lsp.Client
---@param command lsp.Command
---@param reason? string
function M.send_overturn(client, command, reason)
  ---@param answer? string
  local function send(answer)
    if answer then
      answer = vim.trim(answer)
      local finding = command.arguments[1] --[[@as table]]
      local extra = { reason = answer ~= '' and answer or nil }
      server.execute(client, command.command, vim.tbl_extend('force', finding, extra))
    end
  end
  if reason then
    send(reason)
  else
    vim.ui.input({ prompt = 'Why is the finding wrong? (optional) ' }, send)
  end
end

---@param call squad.Call
function M.fix(call)
  local function edits(action)
    return action.edit ~= nil
  end
  with_action(call, 'finding with a fix', edits, function(client, action)
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
  end)
end

---@param call squad.Call
function M.overturn(call)
  with_action(call, 'finding to overturn', runs('squad.overturn'), function(client, action)
    M.send_overturn(client, action.command, call.text)
  end)
end

---@param call squad.Call
function M.reinstate(call)
  with_action(call, 'finding to reinstate', runs('squad.reinstate'), function(client, action)
    client:exec_cmd(action.command)
  end)
end

---@param call squad.Call
function M.backlog(call)
  with_action(call, 'finding to put off', runs('squad.addToBacklog'), function(client, action)
    client:exec_cmd(action.command)
  end)
end

return M
