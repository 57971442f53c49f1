const NOTICE_MS = 1500

/** Copies text, and says on the button whether that worked. A page on plain http has no clipboard. */
export async function copyText(button: HTMLElement, text: string): Promise<void> {
  button.ariaLive = 'polite'
  try {
    await navigator.clipboard.writeText(text)
    button.textContent = 'Copied'
  } catch {
    button.textContent = 'Could not copy'
  }
  setTimeout(() => button.replaceChildren('Copy'), NOTICE_MS)
}
