// Starts `motes lsp` for GLSL files. docs/editors.md says how to install this.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("motes").get("path");
  const documentSelector = [{ scheme: "file", language: "glsl" }];
  client = new LanguageClient("motes", "motes", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
