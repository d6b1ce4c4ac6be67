// The commands that start and cancel reviews. The server reports their progress and results.

import * as vscode from "vscode";

import { commandId } from "./protocol.ts";
import type { Server } from "./server.ts";

export async function reviewRange(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { document, selection } = editor;
  const convert = (await server.connect())?.code2ProtocolConverter;
  if (!convert) return;
  const target = { uri: convert.asUri(document.uri), range: convert.asRange(selection) };
  await vscode.commands.executeCommand(commandId("reviewRange"), target);
}

export async function reviewFile(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  const convert = (await server.connect())?.code2ProtocolConverter;
  if (!convert) return;
  const target = { uri: convert.asUri(document.uri) };
  await vscode.commands.executeCommand(commandId("reviewFile"), target);
}

export async function reviewChanges(server: Server): Promise<void> {
  if (await server.connect()) await vscode.commands.executeCommand(commandId("reviewChanges"), {});
}

export async function cancelReviews(server: Server): Promise<void> {
  if (await server.connect()) await vscode.commands.executeCommand(commandId("cancel"));
}
