// Asking the server for something, without waiting for ever.

const TIMEOUT_MS = 5000;

/**
 * Gives null if no whole answer comes in time.
 * @param {string | URL} address
 * @returns {Promise<{ status: number, text: string } | null>}
 */
export async function fetchText(address) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return { status: response.status, text: await response.text() };
  } catch {
    return null;
  }
}

/**
 * Whether the server has refused for a reason that asking again at once will not change.
 * @param {{ status: number } | null} answer
 * @returns {boolean}
 */
export function isRefusal(answer) {
  return answer?.status === 403 || answer?.status === 404;
}

/**
 * @param {string} page
 * @param {string} selector
 * @returns {Element | null}
 */
export function findInPage(page, selector) {
  return new DOMParser().parseFromString(page, "text/html").querySelector(selector);
}
