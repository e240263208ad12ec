agents:
  - name: warehouse
    model: auto
    instructions: You look up stock and reserve it for customers.
    tools:
      - ./tools.ts
