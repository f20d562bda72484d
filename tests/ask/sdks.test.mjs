// The manual's own lines, against the real SDKs. The AI SDK needs a browser, so it is in browser.test.mjs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { InMemoryTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { acceptedContent, createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveSite } from "../widget/site.mjs";
import { importSnippet, linesOf, savedSnippet } from "./support.mjs";

const { askUserAt } = await importSnippet("terminal");
const userWhoTypes = (...replies) =>
  askUserAt({ question: async (question) => replies.shift() ?? assert.fail(question) });
const team = z.object({ plan: z.enum(["pro", "team"]), seats: z.int().min(1) });

test("the first example prints what it says", () => {
  const printed = execFileSync(process.execPath, [savedSnippet("first")], { encoding: "utf8" });
  assert.equal(printed, "{ action: 'accept', content: { plan: 'team', seats: 12 } }\n");
});

test("each SDK takes at most 20 lines", () => {
  const lines = [linesOf("ai-route") + linesOf("ai-page"), ...["mcp", "langgraph", "ag-ui"].map(linesOf)];
  assert.ok(Math.max(...lines) <= 20, `${lines}`);
});

function teamServer() {
  const server = new McpServer({ name: "teams", version: "1.0.0" });
  server.registerTool("create_team", {}, async (context) => {
    const content = acceptedContent(context.mcpReq.inputResponses, "team", team);
    if (content) return { content: [{ type: "text", text: JSON.stringify(content) }] };
    return inputRequired({
      inputRequests: { team: inputRequired.elicit({ message: "Set up the team.", requestedSchema: team }) },
    });
  });
  return server;
}

test("an MCP client answers a server's elicitation, in both revisions", async (t) => {
  const { clientThatAsks } = await importSnippet("mcp");
  const [inMemory, serverEnd] = InMemoryTransport.createLinkedPair();
  await teamServer().connect(serverEnd);
  const handler = createMcpHandler(teamServer, { legacy: "reject" });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  const overHttp = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch });
  for (const [transport, options] of [[inMemory], [overHttp, { versionNegotiation: { mode: "auto" } }]]) {
    const client = clientThatAsks(userWhoTypes("team", "0", "twelve", "yes"), options);
    t.after(() => client.close());
    await client.connect(transport);
    const { content } = await client.callTool({ name: "create_team" });
    assert.deepEqual(JSON.parse(content[0].text), { plan: "team", seats: 12 });
  }
});

test("a LangGraph interrupt is resumed, and stays paused if the user declines", async () => {
  const { runAsking } = await importSnippet("langgraph");
  const responseSchema = team.extend({ email: z.email(), from: z.iso.datetime() });
  const graph = new StateGraph(z.object({ team: responseSchema.optional() }))
    .addNode("asking", () => ({ team: interrupt("Set up the team.", { responseSchema }) }))
    .addEdge(START, "asking")
    .addEdge("asking", END)
    .compile({ checkpointer: new MemorySaver() });
  const thread = (thread_id) => ({ configurable: { thread_id } });
  const user = userWhoTypes("pro", "3", "ana@example.org", "1 July 2040 at 3 pm");
  const { from, ...rest } = (await runAsking(graph, {}, thread("a"), user)).team;
  assert.deepEqual(
    [+new Date(from), rest],
    [+new Date(2040, 6, 1, 15), { plan: "pro", seats: 3, email: "ana@example.org" }],
  );
  assert.equal((await runAsking(graph, {}, thread("b"), userWhoTypes("cancel"))).__interrupt__.length, 1);
});

test("all of an AG-UI run's interrupts are answered", async (t) => {
  const { runAsking } = await importSnippet("ag-ui");
  const interrupts = [
    {
      id: "team",
      reason: "input_required",
      message: "Set up the team.",
      responseSchema: z.toJSONSchema(team),
    },
    { id: "mail", reason: "confirmation", message: "Shall I mail them?" },
  ];
  const resumed = [];
  async function run(request, response) {
    const { threadId, runId, resume } = JSON.parse(Buffer.concat(await request.toArray()));
    resumed.push(resume);
    const outcome = resume ? { type: "success" } : { type: "interrupt", interrupts };
    const events = [
      { type: "RUN_STARTED", threadId, runId },
      { type: "RUN_FINISHED", threadId, runId, outcome },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  }
  const site = await serveSite(t, { files: { "/agent": run } });
  await runAsking(new HttpAgent({ url: `${site.url}/agent` }), userWhoTypes("pro", "3", "no"));
  assert.deepEqual(resumed[1], [
    { interruptId: "team", status: "resolved", payload: { plan: "pro", seats: 3 } },
    { interruptId: "mail", status: "cancelled" },
  ]);
});
