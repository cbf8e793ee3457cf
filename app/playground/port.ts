export const PLAYGROUND_PORT = 7538;
