package dev.weir.cli.client;

import dev.weir.admin.position.PartitionList;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --partitions} option. */
public final class PartitionChoice {
    @Option(
            names = "--partitions",
            paramLabel = "LIST",
            description = "Only these partitions, such as 0,4-7 (default: all).")
    List<String> lists = new ArrayList<>();

    public boolean isGiven() {
        return !lists.isEmpty();
    }

    public PartitionList list() {
        return isGiven() ? PartitionList.parse("--partitions", String.join(",", lists)) : PartitionList.ALL;
    }
}
