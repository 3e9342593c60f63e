// Serves kinesalite on a free loopback port, and prints the port. Each line of input sets its clock, in milliseconds,
// and is echoed. It ends with its input, so it cannot outlive the program that started it.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

let now = Date.now();
Date.now = () => now;

const kinesalite = createRequire(resolve(process.argv[2], "package.json"))("kinesalite");
const server = kinesalite({ createStreamMs: 0, updateStreamMs: 0, shardLimit: 10_000 });
// The client does not retry, so a connection must not be closed under it.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

for await (const line of createInterface({ input: process.stdin })) {
  now = Number(line);
  console.log(line);
}
process.exit();
