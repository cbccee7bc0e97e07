package dev.weir.broker.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.CreateTopic;
import dev.weir.broker.metadata.LeadingController;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.sim.Simulation;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.Errors;

/** A controller and its lanes in a simulation. */
public final class ControllerRig {
    public static final int NODE_ID = 3;

    public final Simulation sim;
    public final FakeTable table;
    public final Map<LaneId, FakeDataLane> lanes = new LinkedHashMap<>();
    public final List<TopicId> deleted = new ArrayList<>();
    public Settings settings = NodeSettings.CATALOG.defaults();
    public LiveSettings live;
    public int shards = 2;
    public LeadingController controller;

    public ControllerRig(long seed) {
        sim = new Simulation(seed);
        table = new FakeTable(sim.newLoop());
    }

    /** Kills whatever runs, and loads a controller. */
    public CompletableFuture<LeadingController> load() {
        sim.kill();
        table.crash(sim.random(), sim.newLoop());
        live = new LiveSettings(settings);
        CompletableFuture<LeadingController> loaded = LeadingController.load(table, live, NODE_ID, shards);
        sim.settle();
        assertThat(loaded).isDone();
        return loaded;
    }

    /** Loads a controller and starts it, but leaves it to the caller to run the simulation. */
    public CompletableFuture<Void> beginRestart() {
        controller = load().join();
        for (LaneId lane : controller.layout().dataLanes()) {
            lanes.computeIfAbsent(lane, unused -> new FakeDataLane()).restart(sim.newLoop());
        }
        return controller.start(new LinkedHashMap<>(lanes), deleted::add);
    }

    public ControllerRig restart() {
        CompletableFuture<Void> started = beginRestart();
        sim.settle();
        assertThat(started).isCompleted();
        return this;
    }

    public FakeDataLane lane(int number) {
        return lanes.get(new LaneId(number));
    }

    public Topic topic(String name) {
        return controller.catalog().topic(name);
    }

    /** The list fills when the controller answers. */
    public List<Errors> post(TopicChange... changes) {
        List<Errors> errors = new ArrayList<>();
        controller.change(
                List.of(changes),
                false,
                results -> results.forEach(result -> errors.add(result.error().error())));
        return errors;
    }

    public List<Errors> change(TopicChange... changes) {
        List<Errors> errors = post(changes);
        sim.settle();
        return errors;
    }

    public static CreateTopic newTopic(String name, int partitions) {
        return new CreateTopic(name, partitions, 1, Map.of());
    }
}
