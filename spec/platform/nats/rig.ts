import { randomUUID } from "node:crypto";
import { evolve, startWorker } from "skerry";
import { onTestFinished, vi } from "vitest";
import { Server } from "../../../platform/nats/server.ts";
import { startSkerry } from "../../command.ts";
import { startNatsServer } from "../../nats-server.ts";

export const eventually = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 10 });

export async function serverForTest(options) {
  const server = await startNatsServer(options);
  onTestFinished(server.stop);
  return server;
}

/** A client of the test's own, to look at the server with. */
export async function onlooker(url) {
  const server = await Server.open(url);
  onTestFinished(() => server.connection.close());
  return server;
}

export async function leftovers({ manager }) {
  const { streams, consumers, memory, storage } = await manager.getAccountInfo();
  return streams + consumers + memory + storage;
}

export async function workerInProcess(nats, options) {
  const worker = await startWorker({ nats, threads: 1, name: randomUUID(), ...options });
  onTestFinished(worker.stop);
  return worker;
}

export async function workerProcess(url, ...args) {
  const worker = startSkerry(["worker", "--nats", url, "--threads", "1", ...args]);
  await worker.printed(/is ready/);
  return worker;
}

/** Starts a run, and pauses it after the generation `pauseAt`. `outcome` is all that no placement may change. */
export function follow(options, pauseAt) {
  const run = evolve(options);
  const [generations, notices, deployments] = [[], [], []];
  onTestFinished(() => run.abort());
  run.events$.subscribe((event) => {
    if (event.type === "notice") notices.push(event.message);
    if (event.type === "placement") deployments.push([...new Set(event.actors.map(({ host }) => host))]);
    if (event.type === "generation") generations.push(JSON.stringify(event));
    if (event.type === "generation" && event.generation === pauseAt) run.pause();
  });
  const outcome = run.result.then(({ seconds: _, population, best, ...result }) => ({
    ...result,
    generations,
    best: `${best.fitness} ${best.program}`,
    population: population().map(({ deme, index, fitness, program }) => `${deme} ${index} ${fitness} ${program}`),
  }));
  const said = (pattern) => eventually(() => notices.some((notice) => pattern.test(notice)));
  // The actors answer an inspection after any snapshot that was asked for before it.
  const paused = () => eventually(() => run.paused).then(() => run.inspect());
  return { run, outcome, notices, deployments, said, paused };
}

export const inProcess = (experiment) => follow({ ...experiment, threads: 1 }).outcome;
