// RUN: luthier-lsp --lit-test < %s | FileCheck %s
{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"capabilities": {}}}
// -----
{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {
  "uri": "test:///program.mlir", "languageId": "mlir", "version": 1,
  "text": "func.func @main(%a: !enc.int<4>) {\n  %0 = enc.sbox %a : !enc.int<4>\n  return\n}"
}}}
// CHECK: textDocument/publishDiagnostics
// CHECK: 'enc.sbox' op works on 8-bit integers only
// CHECK: "line": 1
// -----
{"jsonrpc": "2.0", "id": 1, "method": "shutdown"}
// -----
{"jsonrpc": "2.0", "method": "exit"}
