// A real NATS server for tests and benchmarks:
//   describe.skipIf(!hasNatsServer)(…), then `const server = await startNatsServer()` and `onTestFinished(server.stop)`.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const CACHE = fileURLToPath(new URL("../node_modules/.cache/nats-server", import.meta.url));
const HINT = "nats-server is not on PATH: install it with `apt install nats-server` or `brew install nats-server`";

function installed(): string | undefined {
  // Debian puts it in /usr/sbin, which is not on an ordinary user's PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", CACHE];
  return folders.map((folder) => join(folder, "nats-server")).find((path) => existsSync(path));
}

/** With package lists of its own, apt needs no root. */
function unpackDebianPackage(): string | undefined {
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, "unpacking-"));
  const run = (command: string, ...args: string[]): unknown =>
    execFileSync(command, args, { cwd: work, stdio: "ignore", timeout: 120_000 });
  const apt = (...args: string[]): unknown =>
    run("apt-get", "-o", `Dir::State::Lists=${work}/lists`, "-o", `Dir::Cache=${work}`, ...args);
  try {
    mkdirSync(join(work, "lists/partial"), { recursive: true });
    apt("update");
    apt("download", "nats-server");
    run("dpkg-deb", "--extract", ...readdirSync(work).filter((file) => file.endsWith(".deb")), "files");
    renameSync(join(work, "files/usr/sbin/nats-server"), join(CACHE, "nats-server"));
    return join(CACHE, "nats-server");
  } catch {
    return undefined;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

const binary = installed() ?? unpackDebianPackage();
if (!binary && process.env.CI) throw new Error(HINT);
if (!binary) console.warn(`Skipping what needs NATS. ${HINT}`);

export const hasNatsServer: boolean = binary !== undefined;

export interface NatsServer {
  readonly url: string;
  readonly port: number;
  /** Kills it, as a crash would. */
  kill(): Promise<void>;
  /** SIGSTOP freezes it with its connections open, and SIGCONT wakes it. */
  signal(signal: NodeJS.Signals): void;
  /** Kills it, and starts it again on the same port. */
  restart(options?: { readonly keepStore?: boolean }): Promise<void>;
  /** Kills it and removes its files. */
  stop(): Promise<void>;
}

/** Starts a server on a free loopback port. `config` is text in the server's own configuration language. */
export async function startNatsServer({ config = "", jetStream = true } = {}): Promise<NatsServer> {
  const folder = mkdtempSync(join(tmpdir(), "skerry-nats-"));
  const [configFile, store] = [join(folder, "server.conf"), join(folder, "store")];
  writeFileSync(configFile, `host: 127.0.0.1\n${config}\n`);
  let child: ChildProcess;
  let exited: Promise<unknown>;

  function launch(port: number): Promise<number> {
    if (!binary) throw new Error(HINT);
    const args = ["-c", configFile, "-p", String(port), ...(jetStream ? ["-js", "-sd", store] : [])];
    child = spawn(binary, args, { stdio: ["ignore", "ignore", "pipe"] });
    exited = once(child, "close");
    let log = "";
    return new Promise((resolve, reject) => {
      child.stderr?.on("data", (text) => {
        log += text;
        const ready = /client connections on [\d.]+:(\d+).*Server is ready/s.exec(log);
        if (ready) resolve(Number(ready[1]));
      });
      exited.then(() => reject(new Error(`nats-server did not start:\n${log}`)), reject);
    });
  }

  async function kill(): Promise<void> {
    child.kill("SIGKILL");
    await exited;
  }

  const port = await launch(-1);
  const killAtExit = (): unknown => child.kill("SIGKILL");
  process.on("exit", killAtExit);
  return {
    url: `nats://127.0.0.1:${port}`,
    port,
    kill,
    signal: (signal) => void child.kill(signal),
    async restart({ keepStore = true } = {}) {
      await kill();
      if (!keepStore) rmSync(store, { recursive: true, force: true });
      await launch(port);
    },
    async stop() {
      process.off("exit", killAtExit);
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Starts three servers as one cluster. They are still electing their leader when this resolves. */
export async function startNatsCluster(): Promise<NatsServer[]> {
  const listeners = [0, 1, 2].map(() => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const addresses = listeners.map((listener) => `127.0.0.1:${(listener.address() as AddressInfo).port}`);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  const routes = addresses.map((address) => `"nats://${address}"`);
  return Promise.all(
    addresses.map((address, index) =>
      startNatsServer({
        config: `server_name: s${index}\ncluster { name: test, listen: "${address}", routes: [${routes}] }`,
      }),
    ),
  );
}
