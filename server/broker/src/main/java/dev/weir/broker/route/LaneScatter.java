package dev.weir.broker.route;

import dev.weir.broker.api.ResponseGather;
import dev.weir.log.loop.Loop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends the parts of one request to their lanes, in one message for each loop, and tells when all have finished. */
public final class LaneScatter {
    private final Map<Loop, List<Part>> partsByLoop = new LinkedHashMap<>(4);

    public void add(PartitionRoute.To route, Part part) {
        add(route.lane().loop(), part);
    }

    public void add(Loop loop, Part part) {
        partsByLoop.computeIfAbsent(loop, unused -> new ArrayList<>()).add(part);
    }

    /** The action runs on whichever thread finishes last, and sees what every part wrote. */
    public void send(Runnable whenAllDone) {
        ResponseGather gather = new ResponseGather(whenAllDone);
        Runnable partDone = gather::partDone;
        partsByLoop.forEach((loop, parts) -> {
            parts.forEach(part -> gather.addPart());
            loop.run(() -> parts.forEach(part -> part.run(partDone)));
        });
        gather.seal();
    }

    /** Runs on its lane's loop, and calls {@code done} exactly once. */
    public interface Part {
        void run(Runnable done);
    }
}
