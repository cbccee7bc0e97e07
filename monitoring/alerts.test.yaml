# For `promtool test rules`. What is named "bad" must raise each alert, and its neighbours must not.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'weir_group_topic_deleted_unread{group="bad",topic="lost"}', values: 990+0x30}
      - {series: 'weir_group_topic_deleted_unread{group="fine",topic="lost"}', values: 0+0x30}
      - {series: 'weir_group_topic_retention_headroom_seconds{group="bad",topic="short"}', values: 600+0x30}
      - {series: 'weir_group_topic_retention_headroom_seconds{group="in-time",topic="short"}', values: 600+0x30}
      - {series: 'weir_group_topic_catch_up_seconds{group="in-time",topic="short"}', values: 60+0x30}
      - {series: 'weir_group_topic_retention_headroom_seconds{group="fine",topic="short"}', values: 600+0x30}
      - {series: 'weir_group_topic_status{group="fine",topic="short",status="ok"}', values: 1+0x30}
      - {series: 'weir_group_topic_status{group="bad",topic="stuck",status="stalled"}', values: 1+0x30}
      - {series: 'weir_group_topic_wait_seconds{group="bad",topic="stuck"}', values: 900+60x30}
      - {series: 'weir_group_topic_lag{group="bad",topic="stuck"}', values: 100+100x30}
      - {series: 'weir_group_topic_time_lag_seconds{group="bad",topic="busy"}', values: 900+12x30}
      - {series: 'weir_group_topic_lag{group="bad",topic="busy"}', values: 90000+1200x30}
      - {series: 'weir_group_topic_wait_seconds{group="gaining",topic="busy"}', values: 900-12x30}
      - {series: 'weir_group_topic_lag{group="gaining",topic="busy"}', values: 90000-1200x30}
      - {series: 'weir_group_topic_status{group="bad",topic="new",status="no_commit"}', values: 1+0x30}
      - {series: 'weir_group_topic_production_rate{group="bad",topic="new"}', values: 5+0x30}
      - {series: 'weir_group_topic_status{group="fine",topic="quiet",status="no_commit"}', values: 1+0x30}
      - {series: 'weir_group_topic_production_rate{group="fine",topic="quiet"}', values: 0+0x30}
      - {series: 'weir_lag_up{instance="bad"}', values: 0+0x30}
      - {series: 'weir_lag_up{instance="fine"}', values: 1+0x30}
      - {series: 'weir_broker_disk_free_bytes{instance="bad"}', values: 100000000000-1000000000x30}
      - {series: 'weir_broker_disk_free_bytes{instance="fine"}', values: 100000000000-1000000x30}
      - {series: 'weir_broker_fsync_duration_seconds_bucket{file="journal",le="0.25"}', values: 0+90x30}
      - {series: 'weir_broker_fsync_duration_seconds_bucket{file="journal",le="1.0"}', values: 0+100x30}
      - {series: 'weir_broker_fsync_duration_seconds_bucket{file="journal",le="+Inf"}', values: 0+100x30}
      - {series: 'weir_tier_store_failing{reason="down"}', values: 1+0x30}
      - {series: 'weir_tier_store_failing{reason="slow"}', values: 0+0x30}
      - {series: 'weir_pipeline_ready{stream="bad"}', values: 0+0x30}
      - {series: 'weir_pipeline_finished{stream="bad"}', values: 0+0x30}
      - {series: 'weir_pipeline_ready{stream="done"}', values: 0+0x30}
      - {series: 'weir_pipeline_finished{stream="done"}', values: 1+0x30}
    promql_expr_test:
      - expr: count without (severity, alertstate, status) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirGroupLosingData",group="bad",topic="lost"}', value: 1}
          - {labels: '{alertname="WeirGroupAboutToLoseData",group="bad",topic="short"}', value: 1}
          - {labels: '{alertname="WeirGroupStalled",group="bad",topic="stuck"}', value: 1}
          - {labels: '{alertname="WeirGroupFallingBehind",group="bad",topic="busy"}', value: 1}
          - {labels: '{alertname="WeirGroupNotCommitting",group="bad",topic="new"}', value: 1}
          - {labels: '{alertname="WeirLagUnknown",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirDiskFillingUp",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirSlowFsync",file="journal"}', value: 1}
          - {labels: '{alertname="WeirObjectStoreFailing",reason="down"}', value: 1}
          - {labels: '{alertname="WeirPipelineNotReady",stream="bad"}', value: 1}
