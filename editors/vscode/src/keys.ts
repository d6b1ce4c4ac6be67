// API keys, kept in the editor's secret storage and handed to the server as variables.

import * as vscode from "vscode";

import * as settings from "./settings.ts";

const PROVIDERS = [
  { label: "anthropic", variable: "ANTHROPIC_API_KEY" },
  { label: "openai", variable: "OPENAI_API_KEY" },
  { label: "gemini", variable: "GOOGLE_API_KEY" },
];

export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async environment(): Promise<Record<string, string>> {
    const environment: Record<string, string> = {};
    for (const { variable } of PROVIDERS) {
      const key = await this.secrets.get(variable);
      if (key) environment[variable] = key;
    }
    return environment;
  }

  async set(): Promise<void> {
    const provider = await vscode.window.showQuickPick(PROVIDERS, { title: "Set an API key" });
    if (!provider) return;
    const key = await vscode.window.showInputBox({
      title: `API key for ${provider.label}`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() ? undefined : "Paste the key, or press Escape."),
    });
    if (key === undefined) return;
    await this.secrets.store(provider.variable, key.trim());
    void offerToUse(provider.label);
  }

  async forget(): Promise<void> {
    const environment = await this.environment();
    const stored = PROVIDERS.filter(({ variable }) => variable in environment);
    if (stored.length === 0) {
      void vscode.window.showInformationMessage("Squad: no API key is stored.");
      return;
    }
    const provider = await vscode.window.showQuickPick(stored, { title: "Forget an API key" });
    if (!provider) return;
    await this.secrets.delete(provider.variable);
    void vscode.window.showInformationMessage(`Squad: the key for ${provider.label} is forgotten.`);
  }
}

/** A key alone is not consent to send code anywhere. */
async function offerToUse(provider: string): Promise<void> {
  const stored = `Squad: the key for ${provider} is stored.`;
  if (settings.providers().includes(provider)) {
    await vscode.window.showInformationMessage(stored);
    return;
  }
  const question = `${stored} May reviews send your code to ${provider}?`;
  if (await vscode.window.showInformationMessage(question, `Use ${provider}`)) {
    await settings.addProvider(provider);
    await vscode.window.showInformationMessage(`Squad: reviews now use ${provider}.`);
  }
}
