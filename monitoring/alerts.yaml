# Prometheus alerting rules for `weir serve` and `weir lag --http`. Add this file to rule_files.
# They use no series of single partitions, so they also work where those are turned off.
groups:
  - name: weir-lag
    rules:
      - alert: WeirGroupLosingData
        expr: weir_group_topic_deleted_unread > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} records of {{ $labels.topic }} were deleted before {{ $labels.group }} read them'

      - alert: WeirGroupAboutToLoseData
        # A reader that keeps up is safe however short retention is.
        expr: >-
          weir_group_topic_retention_headroom_seconds < 3600
          unless weir_group_topic_catch_up_seconds < weir_group_topic_retention_headroom_seconds
          unless ignoring (status) weir_group_topic_status{status="ok"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'Retention takes unread records of {{ $labels.topic }} from {{ $labels.group }} in {{ $value | humanizeDuration }}'

      - alert: WeirGroupStalled
        expr: weir_group_topic_status{status="stalled"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} has records to read in {{ $labels.topic }} and is not moving'

      - alert: WeirGroupNotCommitting
        # Such a partition has no lag to alert on.
        expr: weir_group_topic_status{status="no_commit"} and ignoring (status) weir_group_topic_production_rate > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} has never committed in some partitions of {{ $labels.topic }}'

      - alert: WeirGroupFallingBehind
        # Growth over ten minutes, because the status of a steady backlog flips. From outside, the wait may be unknown.
        expr: >-
          (weir_group_topic_wait_seconds or weir_group_topic_time_lag_seconds) > 300
          and deriv(weir_group_topic_lag[10m]) > 0
          unless ignoring (status) weir_group_topic_status{status="stalled"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} is {{ $value | humanizeDuration }} behind in {{ $labels.topic }}, and its lag is growing'

      - alert: WeirLagUnknown
        expr: weir_lag_up == 0 or weir_lag_problems > 0 or weir_group_topic_status{status="unknown"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Lag cannot be collected on {{ $labels.instance }}, so other alerts may be silent; weir lag says why'

  - name: weir-node
    rules:
      - alert: WeirDiskFillingUp
        expr: predict_linear(weir_broker_disk_free_bytes[1h], 4 * 3600) < 0 or weir_broker_disk_free_bytes < 1e9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'The disk of {{ $labels.instance }} is nearly full, or will be within four hours'

      - alert: WeirSlowFsync
        expr: histogram_quantile(0.99, rate(weir_broker_fsync_duration_seconds_bucket{file="journal"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'One journal sync in a hundred on {{ $labels.instance }} takes {{ $value | humanizeDuration }}, and producers wait for it'

      - alert: WeirObjectStoreFailing
        expr: weir_tier_store_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The object store fails ({{ $labels.reason }}), so the disk of {{ $labels.instance }} grows and old records cannot be read'

      - alert: WeirPipelineNotReady
        expr: weir_pipeline_ready == 0 and weir_pipeline_finished == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Pipeline {{ $labels.stream }} has failed or cannot reach its input or output'
