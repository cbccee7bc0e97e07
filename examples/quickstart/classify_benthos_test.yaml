# Run with: ./weir test examples/quickstart
tests:
  - name: events are classed by magnitude, and lose their location
    input_batch:
      - json_content: {id: a, mag: 6, location: {depth: 10}}
      - json_content: {id: b, mag: 3.9}
    output_batches:
      - - json_equals: {id: a, mag: 6, class: strong}
        - json_contains: {class: minor}
