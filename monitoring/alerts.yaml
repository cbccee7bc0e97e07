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
          runbook: docs/operating/runbook.md#weirgrouplosingdata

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
          runbook: docs/operating/runbook.md#weirgroupabouttolosedata

      - alert: WeirGroupPastEnd
        # Its lag is 0, but its next fetch is out of range, or skips all that is written up to the commit.
        expr: weir_group_topic_status{status="past_end"}
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.group }} has a commit past the end of {{ $labels.topic }}; move it with weir group seek'
          runbook: docs/operating/runbook.md#weirgrouppastend

      - alert: WeirGroupStalled
        expr: weir_group_topic_status{status="stalled"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} has records to read in {{ $labels.topic }} and is not moving'
          runbook: docs/operating/runbook.md#weirgroupstalled

      - alert: WeirGroupNotCommitting
        # The lag of such a partition is only what the group could read.
        expr: weir_group_topic_status{status="no_commit"} and ignoring (status) weir_group_topic_production_rate > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} has never committed in some partitions of {{ $labels.topic }}'
          runbook: docs/operating/runbook.md#weirgroupnotcommitting

      - alert: WeirGroupFallingBehind
        # Growth over ten minutes, because the status of a steady backlog flips. From outside, the wait may be unknown.
        expr: >-
          (weir_group_topic_wait_seconds or weir_group_topic_time_lag_seconds) > 300
          and deriv(weir_group_topic_lag[10m]) > 0
          unless ignoring (status) weir_group_topic_status{status=~"stalled|no_commit"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.group }} is {{ $value | humanizeDuration }} behind in {{ $labels.topic }}, and its lag is growing'
          runbook: docs/operating/runbook.md#weirgroupfallingbehind

      - alert: WeirLagUnknown
        # An exporter that is dead, or waits for its cluster until the scrape times out, has no series. A node has its own alert.
        expr: >-
          weir_lag_up == 0 or weir_lag_problems > 0 or weir_group_topic_status{status="unknown"}
          or (
            up == 0 and on (job, instance) last_over_time(weir_lag_up[1d])
            unless on (job, instance) last_over_time(weir_node_ready[1d])
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Lag cannot be collected on {{ $labels.instance }}, so other alerts may be silent; weir lag says why'
          runbook: docs/operating/runbook.md#weirlagunknown

  # Every node gives its own view of the cluster. These rules combine the views, so that a node that is cut off, and
  # sees everything else as dead, is reported as one node down.
  - name: weir-cluster
    rules:
      - alert: WeirNodeDown
        expr: avg by (cluster_id, node_id) (weir_cluster_node_up) <= 0.5
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: 'Node {{ $labels.node_id }} of cluster {{ $labels.cluster_id }} is down, or its peers cannot reach it'
          runbook: docs/operating/runbook.md#weirnodedown

      - alert: WeirPartitionsWithoutLeader
        expr: min by (cluster_id, topic) (weir_cluster_partitions_without_leader) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} partitions of {{ $labels.topic }} have no leader, and can be neither written nor read'
          runbook: docs/operating/runbook.md#weirpartitionswithoutleader

      - alert: WeirLanesWithoutLeader
        expr: min by (cluster_id, role) (weir_cluster_lanes_without_leader{role!="data"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: 'A {{ $labels.role }} lane has no leader. Topics need the metadata to change, and groups and transactions need their coordinators'
          runbook: docs/operating/runbook.md#weirlaneswithoutleader

      - alert: WeirPartitionsUnderMinIsr
        expr: max by (cluster_id, topic) (weir_cluster_partitions_under_min_isr) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} partitions of {{ $labels.topic }} have fewer replicas in sync than min.insync.replicas, and refuse writes'
          runbook: docs/operating/runbook.md#weirpartitionsunderminisr

      - alert: WeirPartitionsUnderReplicated
        expr: max by (cluster_id, topic) (weir_cluster_partitions_under_replicated) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} partitions of {{ $labels.topic }} are short of replicas; stop no other node'
          runbook: docs/operating/runbook.md#weirpartitionsunderreplicated

      - alert: WeirReplicaBehind
        # A node that is down has its own alert. This one also covers the metadata and the coordinators.
        expr: >-
          max by (cluster_id, node_id) (weir_replica_lag_seconds) > 300
          and avg by (cluster_id, node_id) (weir_cluster_node_up) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Node {{ $labels.node_id }} is up, but a replica there has been out of sync for {{ $value | humanizeDuration }}'
          runbook: docs/operating/runbook.md#weirreplicabehind

      - alert: WeirLeadersFlapping
        # A restart gives a burst of changes, which leaves the window long before the alert is due.
        expr: increase(weir_node_leader_changes_total[5m]) > 2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Lanes keep changing their leader to {{ $labels.instance }}; look at the network and the disks'
          runbook: docs/operating/runbook.md#weirleadersflapping

      - alert: WeirMovesStuck
        expr: >-
          min by (cluster_id, kind) (weir_cluster_moves) > 0
          unless on (cluster_id) (
            increase(weir_node_moves_completed_total[30m]) > 0 or changes(weir_node_copy_remaining_bytes[30m]) > 0
          ) * on (job, instance) group_left (cluster_id) group by (job, instance, cluster_id) (weir_cluster_moves)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} moves of kind {{ $labels.kind }} are under way, and none makes progress; weir cluster status says why'
          runbook: docs/operating/runbook.md#weirmovesstuck

  - name: weir-node
    rules:
      - alert: WeirNodeUnreachable
        # A lone node, or the last of a cluster, has no peer that could report it.
        expr: up == 0 and on (job, instance) last_over_time(weir_node_ready[1d])
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} does not answer scrapes'
          runbook: docs/operating/runbook.md#weirnodeunreachable

      - alert: WeirNodeNotReady
        expr: weir_node_ready == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has not caught up since it started; its /ready says what it waits for'
          runbook: docs/operating/runbook.md#weirnodenotready

      - alert: WeirLaneStopped
        expr: weir_storage_stopped_lanes > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} lanes have stopped on {{ $labels.instance }}; its log names the cause'
          runbook: docs/operating/runbook.md#weirlanestopped

      - alert: WeirDamageNotRepaired
        expr: weir_storage_damaged_lanes > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} has a damaged segment that it cannot repair; its log names the file'
          runbook: docs/operating/runbook.md#weirdamagenotrepaired

      - alert: WeirDamageFound
        # Damage that is found at a start is counted before the first scrape, so increase() would miss it.
        expr: >-
          increase(weir_storage_damage_found_total[1h]) > 0
          or (weir_storage_damage_found_total > 0 and on (job, instance) time() - process_start_time_seconds < 3600)
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has found a damaged {{ $labels.kind }}; check its disk, even if the repair worked'
          runbook: docs/operating/runbook.md#weirdamagefound

      - alert: WeirDiskHung
        expr: weir_broker_disk_wait_seconds > 10
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: 'The disk of {{ $labels.instance }} has not answered for {{ $value | humanizeDuration }}'
          runbook: docs/operating/runbook.md#weirdiskhung

      - alert: WeirMemoryBudgetLow
        expr: weir_broker_client_state_free_bytes / weir_broker_client_state_limit_bytes < 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Only {{ $value | humanizePercentage }} of the memory for the state of clients is free on {{ $labels.instance }}'
          runbook: docs/operating/runbook.md#weirmemorybudgetlow

      - alert: WeirMemoryBudgetRefusing
        expr: increase(weir_broker_client_state_refusals_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} refuses more {{ $labels.kind }} for lack of memory; delete some, or give it more heap'
          runbook: docs/operating/runbook.md#weirmemorybudgetrefusing

      - alert: WeirRequestsFailing
        # The other errors are a client's own doing, or a normal part of the protocol.
        expr: >-
          rate(weir_broker_errors_total{error=~"UNKNOWN_SERVER_ERROR|KAFKA_STORAGE_ERROR|NOT_ENOUGH_REPLICAS|REQUEST_TIMED_OUT"}[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} keeps answering {{ $labels.api }} with {{ $labels.error }}'
          runbook: docs/operating/runbook.md#weirrequestsfailing

      - alert: WeirGarbageCollectionSlow
        expr: sum without (gc) (rate(jvm_gc_collection_seconds_sum[5m])) > 0.2 and on (job, instance) weir_node_ready
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} spends {{ $value | humanizePercentage }} of its time collecting garbage; give it more heap'
          runbook: docs/operating/runbook.md#weirgarbagecollectionslow

      - alert: WeirFileDescriptorsLow
        expr: process_open_fds / process_max_fds > 0.95 and on (job, instance) weir_node_ready
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has used {{ $value | humanizePercentage }} of its limit on open files'
          runbook: docs/operating/runbook.md#weirfiledescriptorslow

      - alert: WeirDiskFillingUp
        expr: predict_linear(weir_broker_disk_free_bytes[1h], 4 * 3600) < 0 or weir_broker_disk_free_bytes < 1e9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'The disk of {{ $labels.instance }} is nearly full, or will be within four hours'
          runbook: docs/operating/runbook.md#weirdiskfillingup

      - alert: WeirSlowFsync
        expr: histogram_quantile(0.99, rate(weir_broker_fsync_duration_seconds_bucket{file="journal"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'One journal sync in a hundred on {{ $labels.instance }} takes {{ $value | humanizeDuration }}, and producers wait for it'
          runbook: docs/operating/runbook.md#weirslowfsync

      - alert: WeirObjectStoreFailing
        expr: weir_tier_store_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The object store fails ({{ $labels.reason }}), so the disk of {{ $labels.instance }} grows and old records cannot be read'
          runbook: docs/operating/runbook.md#weirobjectstorefailing

      - alert: WeirPipelineNotReady
        expr: weir_pipeline_ready == 0 and weir_pipeline_finished == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Pipeline {{ $labels.stream }} has failed or cannot reach its input or output'
          runbook: docs/operating/runbook.md#weirpipelinenotready

      - alert: WeirPipelineStuck
        # An output that is down may flip between connecting and failing, which would keep either rule from firing.
        expr: >-
          max_over_time(weir_pipeline_stuck[5m]) == 1
          and (weir_pipeline_stuck == 1 or weir_pipeline_ready == 0)
          and weir_pipeline_finished == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Records do not get through pipeline {{ $labels.stream }}; the console says what they wait for'
          runbook: docs/operating/runbook.md#weirpipelinestuck
