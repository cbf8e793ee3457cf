/** The version in package.json, which a browser could not read. */
export const VERSION: string = "0.2.0";
