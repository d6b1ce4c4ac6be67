// Overturning and reinstating findings, and adding them to the backlog.

import * as vscode from "vscode";
import {
  CodeActionRequest,
  Command,
  type ExecuteCommandSignature,
} from "vscode-languageclient/node";

import { commandId, type FindingCommand } from "./protocol.ts";
import type { Server } from "./server.ts";

/** It goes by the server's code actions, because an overturned finding may have no diagnostic. */
export async function actOnLine(server: Server, name: FindingCommand): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { document, selection } = editor;
  const client = await server.connect();
  if (!client) return;

  const convert = client.code2ProtocolConverter;
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: convert.asTextDocumentIdentifier(document),
    range: convert.asRange(document.lineAt(selection.start).range),
    context: { diagnostics: [] },
  });
  const choices = (actions ?? []).flatMap((action) => {
    const command = Command.is(action) ? action : action.command;
    return command?.command === commandId(name) ? [{ label: action.title, command }] : [];
  });
  if (choices.length === 0) {
    const verb = name === "addToBacklog" ? "add to the backlog" : name;
    void vscode.window.showInformationMessage(`Squad: this line has no finding to ${verb}.`);
    return;
  }
  const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
  if (!choice) return;
  const parameters: unknown[] = choice.command.arguments ?? [];
  await vscode.commands.executeCommand(choice.command.command, ...parameters);
}

/** Middleware, so that the light bulb's overturn asks too. */
export async function askForReason(
  command: string,
  parameters: unknown[],
  next: ExecuteCommandSignature,
): Promise<unknown> {
  if (command !== commandId("overturn")) return next(command, parameters);
  const answer = await vscode.window.showInputBox({
    title: "Overturn this finding",
    prompt: "Why is it wrong? Your team and the reviewers will read this.",
    placeHolder: "Reason (optional)",
    ignoreFocusOut: true,
  });
  if (answer === undefined) return undefined;
  return next(command, [{ ...(parameters[0] as object), reason: answer.trim() || undefined }]);
}
