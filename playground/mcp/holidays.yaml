description: Tells on which public holidays the clinics are closed.
command: node
args: [mcp/holidays-server.mjs]
