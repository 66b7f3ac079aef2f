// Connects VS Code to gpuir-lsp, which does all the work.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("gpuir").get("serverPath");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "mlir" }));
  client = new LanguageClient("gpuir", "gpuir", { command }, { documentSelector });
  return client.start();
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
