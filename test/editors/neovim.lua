-- Run by utils/editors/test, in a headless Neovim that has Inputs/bad-target.mlir open.

local function wait_for_diagnostics(count)
  local arrived = vim.wait(20000, function()
    return #vim.diagnostic.get(0) == count
  end)
  assert(arrived, ("expected %d diagnostics, but have %s"):format(count, vim.inspect(vim.diagnostic.get(0))))
end

local function test()
  wait_for_diagnostics(1)
  local found = vim.diagnostic.get(0)[1]
  local range = { found.lnum, found.col, found.end_lnum, found.end_col }
  local marked = vim.api.nvim_buf_get_text(0, range[1], range[2], range[3], range[4], {})[1]
  assert(found.severity == vim.diagnostic.severity.ERROR, vim.inspect(found))
  assert(found.message:find("optimization level"), vim.inspect(found))
  assert(marked == "4", vim.inspect(found))

  vim.api.nvim_buf_set_text(0, range[1], range[2], range[3], range[4], { "3" })
  wait_for_diagnostics(0)
end

local passed, failure = pcall(test)
io.stdout:write(passed and "Neovim received the diagnostic, and an edit cleared it" or failure, "\n")
vim.cmd(passed and "qall!" or "cquit")
