package dev.weir.cluster.sim;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.placement.LanePlacement;
import dev.weir.cluster.view.ClusterHealth;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What is still to happen before the cluster is as the operator has asked, with these topics. */
record Convergence(SimCluster cluster, Set<String> topics) {
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        ClusterLayout layout = cluster.layout();
        if (!layout.nodes().stream().map(NodeRecord::id).toList().equals(List.copyOf(cluster.members))) {
            problems.add("the members are not " + cluster.members);
        }
        if (!LanePlacement.of(layout, LaneNeeds.NONE).equals(layout)) {
            problems.add("the lanes are not spread evenly");
        }
        for (int id : cluster.members) {
            SimNode node = cluster.nodes.get(id);
            if (node.serves()) {
                problemsOf(node, layout).forEach(problem -> problems.add("on node " + id + ", " + problem));
            } else {
                problems.add("node " + id + " does not serve");
            }
        }
        return problems;
    }

    private List<String> problemsOf(SimNode node, ClusterLayout layout) {
        SimNode.Run run = node.run();
        Catalog catalog = run.member.catalog();
        List<String> problems =
                new ArrayList<>(new ClusterHealth(run.view(), catalog).status().problems());
        run.member.whyNotCaughtUp().ifPresent(problems::add);
        if (!run.view().layout().equals(layout)
                || !catalog.topics().stream()
                        .map(Topic::name)
                        .collect(Collectors.toSet())
                        .equals(topics)) {
            problems.add("the metadata differs");
        }
        if (node.disk.keySet().stream().anyMatch(layout::hasRemoved)) {
            problems.add("a removed lane has files");
        }
        for (LaneRecord record : layout.lanes()) {
            if (node.disk.containsKey(record.id()) != record.replicaNodeIds().contains(node.id)) {
                problems.add("the files of " + record.id() + " are not as placed");
            }
            Lane lane = run.served(record.id());
            if (lane != null && record.role() != LaneRecord.Role.METADATA) {
                run.process.runAndWait(lane.loop(), () -> addWhatIsMissing(lane, catalog, problems));
            }
        }
        return problems;
    }

    private void addWhatIsMissing(Lane lane, Catalog catalog, List<String> problems) {
        if (!Workload.keysIn(lane).containsAll(cluster.safety.acknowledgedKeys(lane.id()))) {
            problems.add(lane.id() + " lacks acknowledged writes");
        }
        for (Topic topic : catalog.topics()) {
            for (int index = 0; index < topic.lanes().size(); index++) {
                if (topic.lanes().get(index).equals(lane.id())
                        && lane.partition(new PartitionId(topic.id(), index)) == null) {
                    problems.add(lane.id() + " lacks " + topic.name() + "-" + index);
                }
            }
        }
    }
}
