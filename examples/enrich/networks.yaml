# Stands in for a service of your own: it answers GET /networks/ak with the name of that seismic network.
http: {enabled: false}

input:
  http_server:
    address: ${NETWORKS:127.0.0.1:4196}
    path: /networks/{code}
    allowed_verbs: [GET]

pipeline:
  processors:
    - mapping: |
        root.name = {
          "ak": "Alaska",
          "ci": "Southern California",
          "hv": "Hawaii",
          "nc": "Northern California",
          "nn": "Nevada",
          "pr": "Puerto Rico",
          "uu": "Utah",
          "uw": "Pacific Northwest"
        }.get(@code).or("Other")

output:
  sync_response: {}
