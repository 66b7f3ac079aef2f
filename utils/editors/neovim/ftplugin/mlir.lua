-- Attaches gpuir-lsp to an MLIR buffer. One server does for all of them, since it finds each file's gpuir.toml itself.

vim.bo.commentstring = "// %s"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2

local config = { name = "gpuir", cmd = { vim.g.gpuir_lsp or "gpuir-lsp" } }

if vim.lsp.start then
  vim.lsp.start(config)
else
  -- Neovim 0.7, which Debian 12 has.
  if not (vim.g.gpuir_client and vim.lsp.get_client_by_id(vim.g.gpuir_client)) then
    vim.g.gpuir_client = vim.lsp.start_client(config)
  end
  if vim.g.gpuir_client then
    vim.lsp.buf_attach_client(0, vim.g.gpuir_client)
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
  end
end
