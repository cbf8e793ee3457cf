import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as createTlsServer } from "node:tls";
import { inspect } from "node:util";
import { nkeys } from "@nats-io/transport-node";
import { ant, evolve } from "skerry";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { natsFrom, placementFrom } from "../../../app/cli/flags/placement.ts";
import { parseAddress } from "../../../platform/nats/address.ts";
import { openConnection } from "../../../platform/nats/connection.ts";
import { scratchFolder, skerry, startSkerry } from "../../command.ts";
import { hasNatsServer } from "../../nats-server.ts";
import { serverForTest } from "./rig.ts";

const SECRET = "open-sesame";

/** "in", or all that the error holds. */
const tryToEnter = (nats) =>
  openConnection(nats).then(
    (connection) => connection.close().then(() => "in"),
    (error) => inspect(error),
  );

function fileWith(content) {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, content);
  return path;
}

function certificate() {
  const folder = scratchFolder();
  const [certFile, keyFile] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -nodes -newkey ec -pkeyopt group:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", certFile, "-keyout", keyFile], { stdio: "ignore" });
  return { certFile, keyFile };
}

describe("a URL", () => {
  test.for([
    ["hub", { hosts: ["hub:4222"], tls: false }],
    [" NATS://[::1]:5000/ ", { hosts: ["[::1]:5000"], tls: false }],
    ["tls://t0ken@a:1,b:2", { hosts: ["a:1", "b:2"], tls: true, login: { token: "t0ken" } }],
    [
      "nats://u:p%40@a, nats://u:p%40@b",
      { hosts: ["a:4222", "b:4222"], tls: false, login: { user: "u", password: "p@" } },
    ],
    ["nats://u:1/#@,:%z@a", { hosts: ["a:4222"], tls: false, login: { user: "u", password: "1/#@,:%z" } }],
  ])("%s is understood", ([url, address]) => expect(parseAddress(url)).toEqual(address));

  test.for(["", `nats://user:${SECRET}`, `http://u:${SECRET}@hub`, `nats://${SECRET}@hub:99999`])(
    "%s is refused at once, unquoted",
    (nats) =>
      expect(() => evolve({ problem: ant(), preset: "folino", nats })).toThrow(/^a NATS URL must look like [^"]*4222$/),
  );
});

describe("the flags", () => {
  afterEach(() => vi.unstubAllEnvs());

  test("take what they lack from the environment, but never start using NATS because of it", () => {
    vi.stubEnv("NATS_URL", "nats://hub");
    vi.stubEnv("NATS_TOKEN", "ambient");
    vi.stubEnv("NATS_PASSWORD", SECRET);
    expect(natsFrom({})).toBeUndefined();
    expect(natsFrom({ nats: true })).toMatchObject({ servers: "nats://hub", token: "ambient" });
    expect(natsFrom({ nats: "hub", natsUser: "ann" })).toMatchObject({
      user: "ann",
      password: SECRET,
      token: undefined,
    });
    expect(natsFrom({ nats: "bob:his@hub" })).toMatchObject({ password: "his", token: undefined });
  });

  test("that would do nothing are refused", () => {
    expect(() => natsFrom({ natsToken: SECRET })).toThrow("--nats-token needs --nats");
    expect(() => placementFrom({ nats: "hub", threads: 2 })).toThrow("--threads cannot go with --nats");
    expect(() => evolve({ problem: ant(), preset: "folino", nats: "hub", threads: 2 })).toThrow(
      "threads cannot go with nats",
    );
  });
});

describe.skipIf(!hasNatsServer)("a server", () => {
  test("with a password serves a run, and no output or checkpoint holds the password", async () => {
    const documented = `publish: ["skerry.>", "$JS.API.>", "$JS.ACK.>"], subscribe: ["skerry.>"]`;
    const config = `authorization { users: [{ user: ann, password: "${SECRET}", permissions: { ${documented} } }] }`;
    const { port } = await serverForTest({ config });
    const env = { ...process.env, NATS_URL: `127.0.0.1:${port}`, NATS_USER: "ann", NATS_PASSWORD: SECRET };
    const worker = startSkerry("worker", { env });
    const folder = scratchFolder();
    const run = (password) =>
      skerry(
        `run mux6 --preset folino --generations 2 --json --checkpoint ${folder} --nats nats://ann:${password}@127.0.0.1:${port}`,
      );

    const refused = await run(`${SECRET}-not`);
    expect(refused).toEqual({
      code: 2,
      stdout: "",
      stderr: `skerry: the NATS server at 127.0.0.1:${port} refused the login\n`,
    });
    const accepted = await run(SECRET);
    expect(accepted.code).toBe(0);
    const files = readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1"));
    expect(files).not.toEqual([]);
    expect(JSON.stringify([accepted, worker.output, files])).not.toContain(SECRET);
  });

  test("with a token takes it from the options or the URL", async () => {
    const { url, port } = await serverForTest({ config: `authorization { token: "${SECRET}" }` });
    expect(await tryToEnter({ servers: url, token: SECRET })).toBe("in");
    expect(await tryToEnter(`${SECRET}@127.0.0.1:${port}`)).toBe("in");
    expect(await tryToEnter(url)).toContain("refused the login");
    expect(await tryToEnter(`${SECRET}-not@127.0.0.1:${port}`)).not.toContain(SECRET);
  });

  test("with nkeys takes a seed from a file, and a seed given as the path is not repeated", async () => {
    const user = nkeys.createUser();
    const seed = Buffer.from(user.getSeed()).toString();
    const { url } = await serverForTest({ config: `authorization { users: [{ nkey: ${user.getPublicKey()} }] }` });
    expect(await tryToEnter({ servers: url, nkeyFile: fileWith(`${seed}\r\n`) })).toBe("in");
    expect(await tryToEnter({ servers: url, nkeyFile: fileWith("no seed") })).toContain("nkey file is damaged");
    const mistaken = await tryToEnter({ servers: url, nkeyFile: seed });
    expect(mistaken).toContain("cannot read the NATS nkey file (ENOENT)");
    expect(mistaken).not.toContain(seed);
  });

  test("with an operator takes a .creds file", async () => {
    const [operator, account, user] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createUser()];
    const base64 = (bytes) => Buffer.from(bytes).toString("base64url");
    const jwt = (issuer, subject, nats) => {
      const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, nats: { ...nats, version: 2 } };
      const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
        .map((part) => base64(JSON.stringify(part)))
        .join(".");
      return `${signed}.${base64(issuer.sign(Buffer.from(signed)))}`;
    };
    const limits = { subs: -1, data: -1, payload: -1 };
    const config = `operator: "${jwt(operator, operator, { type: "operator" })}"
      resolver: MEMORY
      resolver_preload: {
        ${account.getPublicKey()}: "${jwt(operator, account, { type: "account", limits: { ...limits, conn: -1 } })}"
      }`;
    const { url } = await serverForTest({ config, jetStream: false });
    const block = (name, text) => `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------`;
    const blocks = [
      block("NATS USER JWT", jwt(account, user, { type: "user", ...limits })),
      block("USER NKEY SEED", Buffer.from(user.getSeed())),
    ];
    expect(await tryToEnter({ servers: url, credsFile: fileWith(blocks.join("\r\n\r\n")) })).toBe("in");
    expect(await tryToEnter({ servers: url, credsFile: fileWith(blocks[0]) })).toContain("credentials file is damaged");
  });

  test("with TLS is checked by its address, and may ask for the client's certificate", async () => {
    const { certFile, keyFile } = certificate();
    const config = `tls { cert_file: "${certFile}", key_file: "${keyFile}", ca_file: "${certFile}", verify: true, timeout: 30 }`;
    const { url, port } = await serverForTest({ config });
    const tls = { caFile: certFile, certFile, keyFile };
    expect(await tryToEnter({ servers: url, tls })).toBe("in");
    expect(await tryToEnter({ servers: `localhost:${port}`, tls })).toContain("cannot connect");
    expect(await tryToEnter({ servers: url, tls: { certFile, keyFile } })).toMatch(/self.signed certificate/);
    expect(await tryToEnter({ servers: url, tls: { caFile: certFile, certFile } })).toContain("must be given together");
  });

  test("that offers TLS to a nats:// URL is checked by its address too", async () => {
    const { certFile, keyFile } = certificate();
    const { url, port } = await serverForTest({
      config: `tls { cert_file: "${certFile}", key_file: "${keyFile}", timeout: 30 }`,
    });
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: certFile };
    await startSkerry(`worker --nats ${url}`, { env }).printed(/is ready/);
    expect((await skerry(`worker --nats localhost:${port}`, { env })).stderr).toMatch(/does not match/);
  });

  test("that wants the TLS handshake first gets it", async () => {
    const { certFile, keyFile } = certificate();
    const files = `cert_file: "${certFile}", key_file: "${keyFile}"`;
    // Servers before 2.10.4 lack the setting, so there a TLS proxy in front does the same.
    const { port } = await serverForTest({ config: `tls { ${files}, handshake_first: true }` }).catch(async () => {
      const behind = await serverForTest({ config: `allow_non_tls: true\ntls { ${files} }` });
      const options = { cert: readFileSync(certFile), key: readFileSync(keyFile), handshakeTimeout: 1000 };
      const proxy = createTlsServer(options, (client) =>
        pipeline(client, connect(behind.port, "127.0.0.1"), client, () => {}),
      ).on("tlsClientError", (_, client) => client.destroy());
      onTestFinished(() => void proxy.close());
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      return proxy.address();
    });
    const servers = `127.0.0.1:${port}`;
    const entries = [tryToEnter({ servers, tls: { caFile: certFile } }), tryToEnter(servers)];
    expect(await Promise.all(entries)).toEqual(["in", expect.stringMatching(/self.signed certificate/)]);
  });

  test("without TLS, without JetStream or not there at all is named as such", async () => {
    const { url, port, kill } = await serverForTest({ jetStream: false });
    expect(await tryToEnter(`tls://127.0.0.1:${port}`)).toContain("does not support 'tls'");
    const stderr = `skerry: the NATS server at 127.0.0.1:${port} has no JetStream; start it with \`nats-server -js\`\n`;
    expect(await skerry(`worker --nats ${url}`)).toMatchObject({ code: 2, stderr });
    await kill();
    await expect(evolve({ problem: ant(), preset: "folino", nats: url }).result).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(`cannot connect to a NATS server at 127.0.0.1:${port}`),
    });
  });

  test("that forbids Skerry's subjects says so, instead of seeming to have no workers", async () => {
    const config =
      'authorization { users: [{ user: ann, password: pw, permissions: { publish: { deny: "skerry.>" } } }] }';
    const { port } = await serverForTest({ config });
    await expect(evolve({ problem: ant(), preset: "folino", nats: `ann:pw@127.0.0.1:${port}` }).result).rejects.toThrow(
      /Permissions Violation/i,
    );
  });
});
