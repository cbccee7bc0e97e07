package dev.weir.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The processes of one cluster, which may be a single broker. */
public interface Brokers extends AutoCloseable {
    /** In the order of their ids, which run from 1 in a cluster of several. */
    List<BrokerProcess> nodes();

    /** Returns once each accepts connections. */
    void start() throws IOException, InterruptedException;

    Clients clients();

    /** User and system time of those that are running. */
    Duration cpuTime();

    String log() throws IOException;

    @Override
    void close();
}
