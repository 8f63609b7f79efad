// Answers each job with its process id, after as long as the job says.
process.on("message", ({ last }) => setTimeout(() => process.send({ last: String(process.pid) }), JSON.parse(last).ms));
process.send("ready");
