/** A string literal on one line of ASCII. It stays text in code, in a `//` comment and inside a script element. */
export function literal(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]|</g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
