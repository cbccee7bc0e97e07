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
      - {series: 'weir_group_topic_wait_seconds{group="bad",topic="new"}', values: 900+60x30}
      - {series: 'weir_group_topic_lag{group="bad",topic="new"}', values: 100+300x30}
      - {series: 'weir_group_topic_status{group="bad",topic="remade",status="past_end"}', values: 1+0x30}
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
      - {series: 'weir_pipeline_stuck{stream="bad"}', values: 0+0x30}
      - {series: 'weir_pipeline_stuck{stream="hung"}', values: 1+0x30}
      - {series: 'weir_pipeline_ready{stream="hung"}', values: 1+0x30}
      - {series: 'weir_pipeline_finished{stream="hung"}', values: 0+0x30}
      - {series: 'weir_pipeline_stuck{stream="flipping"}', values: 0+0x15 1 0 1 0 1 0 1 0 1 0 1 0}
      - {series: 'weir_pipeline_ready{stream="flipping"}', values: 1+0x15 1 0 1 0 1 0 1 0 1 0 1 0}
      - {series: 'weir_pipeline_finished{stream="flipping"}', values: 0+0x30}
      - {series: 'weir_pipeline_stuck{stream="recovered"}', values: 1+0x22 0+0x7}
      - {series: 'weir_pipeline_ready{stream="recovered"}', values: 1+0x30}
      - {series: 'weir_pipeline_finished{stream="recovered"}', values: 0+0x30}
      - {series: 'weir_pipeline_ready{stream="done"}', values: 0+0x30}
      - {series: 'weir_pipeline_finished{stream="done"}', values: 1+0x30}
    promql_expr_test:
      - expr: count without (severity, alertstate, status) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirGroupLosingData",group="bad",topic="lost"}', value: 1}
          - {labels: '{alertname="WeirGroupAboutToLoseData",group="bad",topic="short"}', value: 1}
          - {labels: '{alertname="WeirGroupPastEnd",group="bad",topic="remade"}', value: 1}
          - {labels: '{alertname="WeirGroupStalled",group="bad",topic="stuck"}', value: 1}
          - {labels: '{alertname="WeirGroupFallingBehind",group="bad",topic="busy"}', value: 1}
          - {labels: '{alertname="WeirGroupNotCommitting",group="bad",topic="new"}', value: 1}
          - {labels: '{alertname="WeirLagUnknown",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirDiskFillingUp",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirSlowFsync",file="journal"}', value: 1}
          - {labels: '{alertname="WeirObjectStoreFailing",reason="down"}', value: 1}
          - {labels: '{alertname="WeirPipelineNotReady",stream="bad"}', value: 1}
          - {labels: '{alertname="WeirPipelineStuck",stream="hung"}', value: 1}
          - {labels: '{alertname="WeirPipelineStuck",stream="flipping"}', value: 1}

  - name: node 3 is dead
    interval: 1m
    input_series:
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="1"}', values: 1+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="3"}', values: 0+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="b",node_id="1"}', values: 1+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="b",node_id="3"}', values: 0+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="a",topic="bad"}', values: 2+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="a",topic="fine"}', values: 0+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="b",topic="bad"}', values: 2+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="b",topic="fine"}', values: 0+0x30}
      - {series: 'weir_cluster_partitions_under_replicated{cluster_id="c",instance="a",topic="bad"}', values: 2+0x30}
      - {series: 'weir_cluster_partitions_under_replicated{cluster_id="c",instance="a",topic="fine"}', values: 0+0x30}
      - {series: 'weir_cluster_partitions_under_min_isr{cluster_id="c",instance="a",topic="bad"}', values: 2+0x30}
      - {series: 'weir_cluster_partitions_under_min_isr{cluster_id="c",instance="a",topic="fine"}', values: 0+0x30}
      - {series: 'weir_cluster_lanes_without_leader{cluster_id="c",instance="a",role="coordinator"}', values: 1+0x30}
      - {series: 'weir_cluster_lanes_without_leader{cluster_id="c",instance="a",role="data"}', values: 1+0x30}
      - {series: 'weir_cluster_lanes_without_leader{cluster_id="c",instance="a",role="metadata"}', values: 0+0x30}
      - {series: 'weir_replica_lag_seconds{cluster_id="c",instance="a",lane="4",node_id="3"}', values: 0+60x30}
    promql_expr_test:
      - expr: count without (severity, alertstate) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirNodeDown",cluster_id="c",node_id="3"}', value: 1}
          - {labels: '{alertname="WeirPartitionsWithoutLeader",cluster_id="c",topic="bad"}', value: 1}
          - {labels: '{alertname="WeirPartitionsUnderReplicated",cluster_id="c",topic="bad"}', value: 1}
          - {labels: '{alertname="WeirPartitionsUnderMinIsr",cluster_id="c",topic="bad"}', value: 1}
          - {labels: '{alertname="WeirLanesWithoutLeader",cluster_id="c",role="coordinator"}', value: 1}

  - name: node 3 is cut off, and sees the others as dead
    interval: 1m
    input_series:
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="1"}', values: 1+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="3"}', values: 0+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="b",node_id="1"}', values: 1+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="b",node_id="3"}', values: 0+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="cut",node_id="1"}', values: 0+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="cut",node_id="3"}', values: 1+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="a",topic="fine"}', values: 0+0x30}
      - {series: 'weir_cluster_partitions_without_leader{cluster_id="c",instance="cut",topic="fine"}', values: 6+0x30}
      - {series: 'weir_cluster_lanes_without_leader{cluster_id="c",instance="a",role="metadata"}', values: 0+0x30}
      - {series: 'weir_cluster_lanes_without_leader{cluster_id="c",instance="cut",role="metadata"}', values: 1+0x30}
    promql_expr_test:
      - expr: count without (severity, alertstate) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirNodeDown",cluster_id="c",node_id="3"}', value: 1}

  - name: a restart raises nothing
    interval: 1m
    input_series:
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="3"}', values: 1+0x22 0 0 1+0x5}
      - {series: 'weir_cluster_partitions_under_replicated{cluster_id="c",instance="a",topic="fine"}', values: 0+0x20 4+0x9}
      - {series: 'weir_node_ready{instance="c"}', values: 1+0x22 0+0x7}
      - {series: 'weir_node_leader_changes_total{instance="a"}', values: 5+0x20 40+0x9}
    promql_expr_test:
      - expr: count without (severity, alertstate) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples: []

  - name: replicas, leaders and moves
    interval: 1m
    input_series:
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="2"}', values: 1+0x30}
      - {series: 'weir_cluster_node_up{cluster_id="c",instance="a",node_id="3"}', values: 1+0x30}
      - {series: 'weir_replica_lag_seconds{cluster_id="c",instance="a",lane="4",node_id="2"}', values: 0+60x30}
      - {series: 'weir_replica_lag_seconds{cluster_id="c",instance="a",lane="4",node_id="3"}', values: 0+0x30}
      - {series: 'weir_node_leader_changes_total{instance="bad"}', values: 0+2x30}
      - {series: 'weir_node_leader_changes_total{instance="fine"}', values: 90+0x30}
      - {series: 'weir_cluster_moves{cluster_id="bad",instance="bad",kind="lane"}', values: 2+0x30}
      - {series: 'weir_node_moves_completed_total{instance="bad",kind="lane"}', values: 5+0x30}
      - {series: 'weir_node_copy_remaining_bytes{instance="bad"}', values: 900+0x30}
      - {series: 'weir_cluster_moves{cluster_id="copying",instance="copying",kind="lane"}', values: 2+0x30}
      - {series: 'weir_node_moves_completed_total{instance="copying",kind="lane"}', values: 5+0x30}
      - {series: 'weir_node_copy_remaining_bytes{instance="copying"}', values: 900-10x30}
      - {series: 'weir_cluster_moves{cluster_id="finishing",instance="finishing",kind="lane"}', values: 2+0x30}
      - {series: 'weir_node_moves_completed_total{instance="finishing",kind="lane"}', values: 5+1x30}
      - {series: 'weir_node_copy_remaining_bytes{instance="finishing"}', values: 0+0x30}
    promql_expr_test:
      - expr: count without (severity, alertstate) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirReplicaBehind",cluster_id="c",node_id="2"}', value: 1}
          - {labels: '{alertname="WeirLeadersFlapping",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirMovesStuck",cluster_id="bad",kind="lane"}', value: 1}

  - name: one node
    interval: 1m
    input_series:
      - {series: 'weir_node_ready{instance="bad"}', values: 0+0x30}
      - {series: 'weir_node_ready{instance="fine"}', values: 1+0x30}
      - {series: 'weir_node_ready{instance="gone"}', values: 1 1 stale}
      - {series: 'up{instance="gone"}', values: 1 1 0+0x28}
      - {series: 'weir_lag_up{instance="gone"}', values: 1 1 stale}
      - {series: 'weir_lag_up{instance="exporter"}', values: 1 1 stale}
      - {series: 'up{instance="exporter"}', values: 1 1 0+0x28}
      - {series: 'up{instance="fine"}', values: 1+0x30}
      - {series: 'up{instance="not-weir"}', values: 0+0x30}
      - {series: 'weir_storage_stopped_lanes{instance="bad"}', values: 1+0x30}
      - {series: 'weir_storage_stopped_lanes{instance="fine"}', values: 0+0x30}
      - {series: 'weir_storage_damaged_lanes{instance="bad"}', values: 1+0x30}
      - {series: 'weir_storage_damaged_lanes{instance="fine"}', values: 0+0x22 1+0x7}
      - {series: 'weir_storage_damage_found_total{instance="bad",kind="segment"}', values: 0+0x10 1+0x19}
      - {series: 'weir_storage_damage_found_total{instance="fine",kind="segment"}', values: 3+0x30}
      - {series: 'process_start_time_seconds{instance="fine"}', values: -86400+0x30}
      - {series: 'weir_storage_damage_found_total{instance="started",kind="replica"}', values: 1+0x30}
      - {series: 'process_start_time_seconds{instance="started"}', values: 0+0x30}
      - {series: 'weir_broker_disk_wait_seconds{instance="bad"}', values: 0+60x30}
      - {series: 'weir_broker_disk_wait_seconds{instance="fine"}', values: 0.01+0x30}
      - {series: 'weir_broker_client_state_free_bytes{instance="bad"}', values: 50+0x30}
      - {series: 'weir_broker_client_state_free_bytes{instance="fine"}', values: 400+0x30}
      - {series: 'weir_broker_client_state_limit_bytes{instance="bad"}', values: 1000+0x30}
      - {series: 'weir_broker_client_state_limit_bytes{instance="fine"}', values: 1000+0x30}
      - {series: 'weir_broker_client_state_refusals_total{instance="bad",kind="groups"}', values: 0+3x30}
      - {series: 'weir_broker_client_state_refusals_total{instance="fine",kind="groups"}', values: 7+0x30}
      - {series: 'weir_broker_errors_total{api="Produce",error="KAFKA_STORAGE_ERROR",instance="bad"}', values: 0+9x30}
      - {series: 'weir_broker_errors_total{api="JoinGroup",error="MEMBER_ID_REQUIRED",instance="fine"}', values: 0+9x30}
      - {series: 'jvm_gc_collection_seconds_sum{instance="bad",gc="old"}', values: 0+20x30}
      - {series: 'jvm_gc_collection_seconds_sum{instance="fine",gc="old"}', values: 0+1x30}
      - {series: 'jvm_gc_collection_seconds_sum{instance="not-weir",gc="old"}', values: 0+20x30}
      - {series: 'process_open_fds{instance="bad"}', values: 990+0x30}
      - {series: 'process_open_fds{instance="fine"}', values: 500+0x30}
      - {series: 'process_max_fds{instance="bad"}', values: 1000+0x30}
      - {series: 'process_max_fds{instance="fine"}', values: 1000+0x30}
    promql_expr_test:
      - expr: count without (severity, alertstate) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WeirNodeNotReady",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirLaneStopped",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirDamageNotRepaired",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirDiskHung",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirMemoryBudgetLow",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirGarbageCollectionSlow",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirFileDescriptorsLow",instance="bad"}', value: 1}
          - {labels: '{alertname="WeirLagUnknown",instance="exporter"}', value: 1}
          - {labels: '{alertname="WeirNodeUnreachable",instance="gone"}', value: 1}
          - {labels: '{alertname="WeirDamageFound",instance="bad",kind="segment"}', value: 1}
          - {labels: '{alertname="WeirDamageFound",instance="started",kind="replica"}', value: 1}
          - {labels: '{alertname="WeirMemoryBudgetRefusing",instance="bad",kind="groups"}', value: 1}
          - {labels: '{alertname="WeirRequestsFailing",api="Produce",error="KAFKA_STORAGE_ERROR",instance="bad"}', value: 1}
