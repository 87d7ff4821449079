// Runs rust-analyzer on a package with one file, which is edited but never saved.

import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "editor");
const file = join(folder, "src/lib.rs");
const textDocument = { uri: pathToFileURL(file).href };
const env = { ...process.env, CARGO_TARGET_DIR: join(folder, "target") };

/** Where the cursor is in a source text. */
export const CURSOR = "$0";

const SETTINGS = {
    checkOnSave: false,
    cachePriming: { enable: false },
    completion: { autoimport: { enable: false }, autoself: { enable: false } },
    diagnostics: { experimental: { enable: true } },
};

/** The errors for which the protocol has a client ask again. */
const OUTDATED = [-32801, -32802];

/** Writes the package, and has rustc accept `source` without a warning. */
export function check(source) {
    mkdirSync(join(folder, "src"), { recursive: true });
    copyFileSync(join(root, "Cargo.lock"), join(folder, "Cargo.lock"));
    writeFileSync(file, `#![forbid(unexpected_cfgs)]\n#![deny(warnings)]\n${source}`);
    writeFileSync(
        join(folder, "Cargo.toml"),
        `[workspace]
        [package]
        name = "game"
        edition = "2024"
        [dependencies]
        coroutine-core = { path = ${JSON.stringify(join(root, "coroutine-core"))} }
        [profile.dev]
        debug = false`,
    );
    execFileSync("cargo", ["check", "--quiet"], { cwd: folder, env, stdio: "inherit" });
}

export class Server {
    #process;
    #pending = new Map();
    #count = 0;
    #text = "";
    #onStatus;

    /** Resolves when the package is loaded, with its macros. */
    async start() {
        this.#process = spawn(process.env.RUST_ANALYZER ?? "rust-analyzer", {
            cwd: folder,
            env,
            stdio: ["pipe", "pipe", process.env.RA_LOG ? "inherit" : "ignore"],
        });
        this.#process.on("exit", (code, signal) => {
            throw new Error(`rust-analyzer ended with ${code ?? signal}`);
        });
        this.#listen();
        const loaded = new Promise((done) => (this.#onStatus = (it) => it.quiescent && done(it)));
        await this.#request("initialize", {
            processId: process.pid,
            rootUri: pathToFileURL(folder).href,
            capabilities: { textDocument: { diagnostic: {} }, experimental: { serverStatusNotification: true } },
            initializationOptions: SETTINGS,
        });
        this.#send({ method: "initialized", params: {} });
        const opened = { ...textDocument, languageId: "rust", version: 0, text: "" };
        this.#send({ method: "textDocument/didOpen", params: { textDocument: opened } });
        const { health, message } = await loaded;
        if (health !== "ok") throw new Error(`rust-analyzer could not load the package: ${message}`);
    }

    stop() {
        this.#process?.removeAllListeners("exit").kill();
    }

    async complete(source) {
        const answer = await this.#request("textDocument/completion", this.#edit(source));
        return answer?.items ?? [];
    }

    async hover(source) {
        const answer = await this.#request("textDocument/hover", this.#edit(source));
        return answer?.contents.value ?? "";
    }

    /** The source after the rename. */
    async rename(source, newName) {
        const answer = await this.#request("textDocument/rename", { ...this.#edit(source), newName });
        const edits = answer.changes?.[textDocument.uri] ?? answer.documentChanges.flatMap((it) => it.edits);
        const lines = this.#text.split("\n");
        edits.sort((a, b) => b.range.start.character - a.range.start.character);
        for (const { range: { start, end }, newText } of edits) {
            const line = lines[start.line];
            lines[start.line] = line.slice(0, start.character) + newText + line.slice(end.character);
        }
        return lines.join("\n");
    }

    /** The messages of the errors and warnings that rust-analyzer finds by itself. */
    async problems(source) {
        this.#edit(source);
        const { items } = await this.#request("textDocument/diagnostic", { textDocument });
        return items.filter((it) => it.severity <= 2).map((it) => it.message);
    }

    #edit(source) {
        this.#text = source.replace(CURSOR, "");
        const params = {
            textDocument: { ...textDocument, version: ++this.#count },
            contentChanges: [{ text: this.#text }],
        };
        this.#send({ method: "textDocument/didChange", params });
        const lines = source.split(CURSOR)[0].split("\n");
        return { textDocument, position: { line: lines.length - 1, character: lines.at(-1).length } };
    }

    async #request(method, params) {
        for (;;) {
            const id = ++this.#count;
            this.#send({ id, method, params });
            const { result, error } = await new Promise((done) => this.#pending.set(id, done));
            if (!error) return result;
            if (!OUTDATED.includes(error.code)) throw new Error(error.message);
        }
    }

    #send(message) {
        const text = JSON.stringify({ jsonrpc: "2.0", ...message });
        this.#process.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    }

    #listen() {
        let buffer = Buffer.alloc(0);
        this.#process.stdout.on("data", (data) => {
            buffer = Buffer.concat([buffer, data]);
            for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(buffer.toString("latin1", 0, 40))); ) {
                const end = header[0].length + Number(header[1]);
                if (buffer.length < end) return;
                const message = JSON.parse(buffer.toString("utf8", header[0].length, end));
                buffer = buffer.subarray(end);
                if (!message.method) this.#pending.get(message.id)(message);
                else if ("id" in message) this.#send({ id: message.id, result: null });
                else if (message.method === "experimental/serverStatus") this.#onStatus(message.params);
            }
        });
    }
}
