export const USUAL_PORT = 7537;
