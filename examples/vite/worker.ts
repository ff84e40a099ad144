// Answers each position with a move.

import { loadBot, type Position } from "rummy-expert";

const loading = loadBot("expert", { rules: "gin", deterministic: true });

onmessage = async ({ data }: MessageEvent<Position>) => postMessage((await loading).choose(data));
