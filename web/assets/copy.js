// Copying text at the press of a button.

const CONFIRM_MS = 2000;

/**
 * Browsers give the clipboard only to pages that have TLS. Others show the text, ready to copy.
 * @param {string} text
 * @param {HTMLButtonElement} button
 */
export async function copy(text, button) {
  button.dataset.label ??= button.textContent ?? "";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt(button.dataset.label, text);
    return;
  }
  button.textContent = button.dataset.copied ?? "";
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), CONFIRM_MS);
}
