autocmd BufRead,BufNewFile *.mlir set filetype=mlir
