description: Stops commands that would reach the production database.
event: pre-bash
command: node hooks/protect-production.mjs
timeout: 5
