name: Bug squad
slug: bug-squad
description: Reproduces a reported bug in a test, then reviews the fix.
dispatch: sequential
agents:
  - agent: test-writer
    role: contributor
    responsibilities: [Write a test that fails for the reported reason]
  - agent: code-reviewer
    role: lead
    responsibilities: [Check the fix and look for the same bug elsewhere]
handoffs:
  - from: test-writer
    to: code-reviewer
    artifact: the failing test
    gate: it fails without the fix and passes with it
