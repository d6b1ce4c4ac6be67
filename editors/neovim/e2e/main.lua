-- The steps of `cargo xtask e2e neovim`. Each starts where the one before it ended.

package.path = 'e2e/?.lua;' .. package.path
local Terminal = require('terminal')
local home = require('home')

-- With the mark of virtual text, since messages quote titles too.
local BREAKPOINT = '■ A breakpoint is left in'
local OVER_REFUND = '■ Repeated refunds can exceed the payment'
local WARNING_SIGN = 'W  22 '
local MUTABLE_DEFAULT = 'A default argument is changed'
local ASKS_WHY = 'Why is the finding wrong?'
local ESCAPE = '\27'

local missing = "lua vim.lsp.config('squad', { cmd = { 'no-squad-host', 'lsp' } })"
local nvim = Terminal.open(home.path('shop'), { '--cmd', missing, 'refunds.py' })

---@param name string Of its screenshot.
---@param claim string
---@param check fun()
local function step(name, claim, check)
  local started = os.time()
  local passed, failure = pcall(check)
  nvim:screenshot(passed and name or 'failure')
  if not passed then
    io.stderr:write(('%s\nFAILED neovim: %s: %s\n'):format(nvim:screen(), claim, failure))
    nvim:close()
    os.exit(1)
  end
  io.stdout:write(('ok neovim: %s (%d s)\n'):format(claim, os.time() - started))
  io.stdout:flush()
end

--- In the status line and as a message, which must not land on the next command as it is typed.
---@param verdict string
local function await_verdict(verdict)
  nvim:await('[Squad: ' .. verdict)
  nvim:await('\nSquad: ' .. verdict)
end

step('missing', 'a missing program is explained', function()
  nvim:await('def refund(')
  nvim:run('Squad file')
  nvim:await('cannot find the program "no-squad-host". See :help squad-install.')
  nvim:run('help squad-install')
  nvim:await('You need Neovim 0.11 or later.')
  nvim:run('checkhealth squad')
  nvim:await('ERROR Cannot find the program "no-squad-host"')
end)

nvim:close()
nvim = Terminal.open(home.path('shop'), { 'refunds.py' })

step('usage', ':Squad completes its subcommands, and refuses others', function()
  nvim:await('def refund(')
  nvim:press(':Squad rei\t')
  nvim:await(':Squad reinstate')
  nvim:press('\21Squad approve\r')
  nvim:await('"approve" is not one of backlog, cancel, changes, file, fix, overturn, reinstate,')
  nvim:run('1,2Squad file')
  nvim:await('"file" takes no range.')
end)

step('save', 'saving shows an offline finding, and calls no model', function()
  nvim:run("call append(24, '    breakpoint()')")
  nvim:run('write')
  nvim:await(BREAKPOINT)
  assert(home.model_calls() == 0, 'a model was called')
end)

step('overturn', 'an overturn can be called off, and records its reason', function()
  nvim:press('25G0')
  nvim:run('Squad overturn')
  nvim:await(ASKS_WHY)
  nvim:press(ESCAPE)
  nvim:await_gone(ASKS_WHY)
  -- This finds nothing to overturn if Escape did not stop the first.
  nvim:run('Squad overturn')
  nvim:await(ASKS_WHY)
  nvim:press('Only on my branch\r')
  nvim:await('Squad: overturned')
  nvim:await_gone(BREAKPOINT)
  local dismissals = home.dismissals()
  assert(#dismissals == 1 and dismissals[1]:find('Only on my branch'), vim.inspect(dismissals))
end)

step('reinstate', 'reinstating brings the finding back', function()
  nvim:run('Squad reinstate')
  nvim:await('Squad: reinstated')
  nvim:await(BREAKPOINT)
  assert(#home.dismissals() == 0, 'the dismissal is still there')
  nvim:run('25delete | write')
  nvim:await_gone(BREAKPOINT)
end)

step('range', 'a review of the selection counts the mistake only if it is in it', function()
  nvim:press('14GVj:Squad\r')
  await_verdict('APPROVE')
  assert(not nvim:shows(WARNING_SIGN), 'a finding outside the range is a warning')
  nvim:press('20GV3j:Squad review\r')
  nvim:await(WARNING_SIGN)
  nvim:await(OVER_REFUND)
  await_verdict('REVISE')
  nvim:await('[Squad: REVISE $0.')
end)

step('hover', 'hover explains the finding', function()
  nvim:press('22G^K')
  nvim:await('The limit ignores earlier refunds')
  nvim:await('Nothing lowers')
end)

step('fix', 'the fix mends the line', function()
  nvim:press('gg')
  nvim:await_gone('Nothing lowers')
  nvim:run('Squad fix')
  nvim:await('there is no finding with a fix here.')
  nvim:run('22Squad fix')
  nvim:await('if amount > refundable(order):')
  nvim:await_gone(OVER_REFUND)
  nvim:run('write')
  nvim:await('written')
  assert(home.read('shop/refunds.py')[22] == '    if amount > refundable(order):')
end)

step('cancel', 'a review of the function at the cursor can be cancelled', function()
  local calls = home.model_calls()
  home.write('hang', {})
  nvim:press('24G')
  nvim:run('Squad')
  nvim:await('[Squad: reviewing]')
  Terminal.wait('a model call', function()
    return home.model_calls() > calls
  end)
  nvim:run('Squad cancel')
  nvim:await_gone('[Squad: reviewing]')
  nvim:await('cancelled')
  os.remove(home.path('hang'))
end)

step('file', 'the mended file is approved', function()
  nvim:run('Squad file')
  await_verdict('APPROVE')
end)

step('changes', 'a review of the changes reaches an unopened file', function()
  nvim:run('Squad changes')
  await_verdict('REVISE')
  nvim:run('lua vim.diagnostic.setqflist()')
  nvim:await('basket.py|1')
  nvim:await(MUTABLE_DEFAULT)
end)

step('elsewhere', 'the same server reviews a file of no type in another repository', function()
  home.write('wiki/PLANS', { ('<'):rep(7) .. ' HEAD', 'Ship on Monday' })
  assert(vim.system({ 'git', 'init', '--quiet', home.path('wiki') }):wait().code == 0)
  nvim:run('cclose | edit ~/wiki/PLANS')
  nvim:await('Ship on Monday')
  nvim:await('conflict')
  nvim:run('checkhealth squad')
  nvim:await('OK squad-host ')
  nvim:await('Repository: ~/shop')
  nvim:await('Repository: ~/wiki')
  assert(not nvim:shows('ERROR'), 'the health check found an error')
end)

nvim:close()
home.write('finished', {})
